#pragma once

#include "rules/router.h"
#include "rules/syntax.h"
#include "rules/verdict.h"

#include <unordered_map>

namespace busbar::rules {

/// The verdict of each condition that an evaluation reached.
using Trace = std::unordered_map<const Node*, Verdict>;

/// Evaluates trees that compiled, against one message. It refers to its arguments, and sees changes made to them.
class Evaluator {
public:
    Evaluator(const Message& message, const Arrival& arrival, Trace* trace = nullptr)
        : m_message(message), m_arrival(arrival), m_trace(trace)
    {
    }

    /// True, False or Unknown. Throws Error, with the description that Azure gives the dead letter.
    Verdict test(const Node& condition) const;

    /// The same, with Error as a verdict.
    Verdict verdictOf(const Node& condition) const;

    /// Empty for unknown. Throws Error.
    std::optional<Value> value(const Node& node) const;

private:
    Verdict decide(const Node& condition) const;
    Verdict testEach(const Node& group) const;
    Verdict testPresence(const Node& node) const;
    Verdict testComparison(const Node& node) const;
    Verdict testList(const Node& node) const;
    Verdict testPattern(const Node& node) const;
    std::optional<Value> computed(const Node& node) const;
    std::optional<Value> userProperty(QStringView name) const;

    const Message& m_message;
    const Arrival& m_arrival;
    Trace* m_trace;
};

/// NOT of a verdict; any other than True and False stays as it is.
Verdict opposite(Verdict verdict);

/// The verdict of an AND or OR so far, once one more member has been evaluated.
Verdict combined(NodeKind group, Verdict soFar, Verdict member);

/// Whether an AND or OR stops at this verdict.
bool settles(NodeKind group, Verdict verdict);

} // namespace busbar::rules
