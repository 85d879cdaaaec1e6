#include "rules/verdict.h"

#include <array>

namespace busbar::rules {

QString verdictName(Verdict verdict)
{
    static constexpr std::array names{"false", "true", "unknown", "error", "skipped"};
    return names.at(static_cast<std::size_t>(verdict));
}

} // namespace busbar::rules
