#pragma once

#include "model/value.h"

#include <set>

namespace busbar::rules {

/// The values that one property needs to be tried with. Constants cut a type into points and the stretches between
/// them; a clause cannot tell two values of one stretch apart, so one value stands for each.
class Domain {
public:
    /// Whether values of this type can be covered in that way.
    static bool covers(const Value& constant);

    /// `ordered` if a clause compares it with `<` or the like.
    void add(const Value& constant, bool ordered);

    /// Values that no constant equals come first. Null and absence are not among them.
    std::vector<Value> values(bool withFractions) const;

private:
    void addReals(std::vector<Value>& values) const;

    std::set<qint64> m_integers;
    std::set<double> m_reals;
    std::set<qint64> m_times;
    std::set<qint64> m_spans;
    std::set<QString> m_texts;
    std::vector<Value> m_others;
    bool m_hasFlags = false;
    bool m_ordered = false;
};

} // namespace busbar::rules
