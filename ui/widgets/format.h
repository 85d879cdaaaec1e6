#pragma once

#include "model/entity.h"

/// How the window words numbers, times and entities.
namespace busbar::ui {

QString formatSize(qint64 bytes);         ///< `212 B`, `1.5 KB`
QString formatTime(Time time);            ///< On the local clock; with the date unless it is today.
QString formatRoughTime(Time time);       ///< The same without milliseconds.
QString shortName(const Address& entity); ///< `orders`, `orders › billing`

/// `SendDisabled` and `sendDisabled` become `Send disabled`.
QString asWords(QString identifier);

/// `a, b, c and 12 more`
QString listSome(const std::vector<Address>& entities);

} // namespace busbar::ui
