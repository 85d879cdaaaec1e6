#pragma once

#include <QString>

/// Guards for text from outside, where Qt's own functions fall short.
namespace busbar {

/// With U+FFFD for each lone surrogate, such as cutting text leaves. A regular expression finds nothing in text that
/// has one.
QString wellFormed(const QString& text);

inline constexpr int maxXmlAttributes = 64;

/// Throws Error for a tag with more attributes than that. Call it before QXmlStreamReader, which compares each with
/// all the others.
void checkXmlAttributes(QByteArrayView xml);

} // namespace busbar
