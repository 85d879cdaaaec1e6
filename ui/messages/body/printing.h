#pragma once

#include <QString>

/// Content laid out for reading. These work on the text itself, since parsing and printing would respell numbers, drop
/// repeated keys and rewrite declarations. They take any input, and stop soon after `longestPrint` characters.
namespace busbar::ui::body {

inline constexpr qsizetype longestPrint = 1280 * 1024;

QString indentJson(QStringView json);
QString indentXml(QStringView xml); ///< An element that holds text stays on one line with it.
QString hexDump(QByteArrayView bytes);

/// A body's AMQP value or sequence sections, like JSON with the types that JSON lacks: `int32(7)`. Throws Error.
QString printAmqp(QByteArrayView sections);

} // namespace busbar::ui::body
