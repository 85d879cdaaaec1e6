#pragma once

#include "topology/azure_settings.h"

/// Rules as Microsoft's formats spell them. Whatever is not understood is an Error, because a rule that is half read
/// delivers the wrong messages.
namespace busbar::topology {

/// A format's two values of `FilterType`.
struct FilterTypes {
    QString sql;
    QString correlation;
};

/// From `FilterType`, `SqlFilter`, `CorrelationFilter` and `Action`.
Rule readRule(const QString& name, LooseObject properties, const FilterTypes& types, const Warn& warn);

QString readSql(LooseObject object, const QString& where); ///< Its `SqlExpression`; empty if it has none.
CorrelationFilter readCorrelation(LooseObject object, const Warn& warn);
void refuseRest(LooseObject& object, const QString& where, const QString& validKeys);

Warn warningOfRule(const QString& name, const Warn& warn);

} // namespace busbar::topology
