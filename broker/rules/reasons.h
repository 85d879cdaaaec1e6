#pragma once

#include "rules/evaluator.h"

/// Plain words for what an evaluation met.
namespace busbar::rules {

/// Why a clause yields what it does for the evaluator's message: `total is the text '250', not a number`.
QString reasonFor(const Node& clause, const Evaluator& evaluator);

/// What each property below the node holds: `a is the number 1 and b is absent`.
QString factsOf(const Node& node, const Evaluator& evaluator);

/// `a`, `a and b`, `a, b and c`. A long list ends with `and 12 more`.
QString listInWords(QStringList items);

/// `1 copy`, `2 copies`
QString counted(qint64 count, const QString& one, const QString& many);

} // namespace busbar::rules
