#pragma once

#include <QString>

namespace busbar::rules {

/// What a condition yields. Only True selects a message.
enum class Verdict : quint8 {
    False,
    True,
    Unknown, ///< It needs a user property that the message lacks.
    Error,   ///< It cannot be evaluated, so the message is dead-lettered or dropped.
    Skipped, ///< It was not evaluated: an earlier clause decided, or the rule is broken or ignored.
};

QString verdictName(Verdict verdict); ///< `true`, `false`, `unknown`, `error`, `skipped`

} // namespace busbar::rules
