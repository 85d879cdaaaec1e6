#pragma once

#include <QStringList>

namespace busbar::test {

/// Empty if the text has each of the phrases; otherwise what is missing, and the text.
inline QString unmentioned(const QString& text, const QStringList& phrases)
{
    for (const QString& phrase : phrases) {
        if (!text.contains(phrase)) {
            return '"' + phrase + "\" is not in: " + text;
        }
    }
    return {};
}

} // namespace busbar::test
