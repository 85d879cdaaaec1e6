#pragma once

#include "rules/clauses.h"
#include "rules/topic_rules.h"

#include <QVarLengthArray>

#include <array>
#include <map>
#include <unordered_map>

namespace busbar::rules {

/// Finds the few rules worth evaluating for a message. It leaves a rule out only when that rule can neither match nor
/// fail, so routing by its candidates is the same as routing by all rules.
///
/// A rule that needs a property to equal some constant is filed under that value. It is also filed under each type that
/// its clauses expect, since a value of another type makes it fail.
class RuleIndex {
public:
    using Candidates = QVarLengthArray<RulePlace, 32>;

    RuleIndex(const TopicRules& topic, std::span<const RulePlace> places);

    /// In order.
    Candidates candidates(const Message& message) const;

private:
    struct PropertyRules {
        std::unordered_map<ValueKey, std::vector<RulePlace>> byValue;
        std::array<std::vector<RulePlace>, std::variant_size_v<ValueKey>> byExpectedType;
        std::vector<RulePlace> ifAbsent; ///< Their other clauses still run then, and might fail.

        void collect(const Value& value, Candidates& found) const;
    };

    struct IgnoringCase {
        bool operator()(const QString& left, const QString& right) const
        {
            return left.compare(right, Qt::CaseInsensitive) < 0;
        }
    };

    PropertyRules& rulesOf(const Node& property);

    std::vector<RulePlace> m_always;
    std::map<QString, PropertyRules, IgnoringCase> m_user;
    std::map<const SystemProperty*, PropertyRules> m_system;
    std::vector<QString> m_needed; ///< The user properties with rules in `ifAbsent`.
};

} // namespace busbar::rules
