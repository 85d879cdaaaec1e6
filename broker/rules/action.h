#pragma once

#include "rules/evaluator.h"

namespace busbar::rules {

inline constexpr QStringView ruleNameProperty = u"RuleName";

Failure filterFailure(const QString& description);

/// One run of an action on its own copy of a message. It refers to `original` and `arrival`.
class ActionRun {
public:
    ActionRun(const QString& ruleName, const Message& original, const Arrival& arrival);

    /// Of a rules::Repair, which belongs to no rule.
    ActionRun(const Message& original, const Arrival& arrival);

    /// Runs statements until one fails.
    void run(std::span<const Node> statements);

    /// Reads what the next statement would read.
    Evaluator evaluator() const { return {m_copy, m_arrival}; }

    const std::optional<Failure>& failure() const { return m_failure; }

    /// The copy as a receiver sees it, which may differ from what statements read. Ends the run.
    Message takeDelivered();

private:
    void execute(const Node& statement);
    void setSystem(const SystemProperty& property, const Value& value);
    Value& userSlot(const QString& name);

    const Message& m_original;
    const Arrival& m_arrival;
    Message m_copy;
    bool m_repairs = false;
    std::optional<Failure> m_failure;
};

} // namespace busbar::rules
