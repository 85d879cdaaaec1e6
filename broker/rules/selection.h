#pragma once

#include "model/browsing.h"
#include "model/error.h"
#include "rules/parser.h"

/// The rule language put to work on stored messages.
namespace busbar::rules {

/// The conditions of a selection that need a message's content: its session, text and filter. Safe to share between
/// threads.
class ContentMatcher {
public:
    explicit ContentMatcher(const MessageSelection& selection); ///< Throws Error for an invalid filter.

    bool matchesAll() const { return m_text.isEmpty() && !m_sessionId && !m_filter; }

    /// Throws Error if the filter cannot be evaluated on this message.
    bool matches(const ReceivedMessage& received) const;

private:
    QString m_text;
    std::optional<QString> m_sessionId;
    std::optional<Node> m_filter;
};

/// Counts one message in a search, as a match or as a failure of its filter. Returns whether it matches.
template <std::predicate Test>
bool tally(SearchSlice& found, const Test& matches)
{
    try {
        if (matches()) {
            ++found.matches;
            return true;
        }
    } catch (const Error& error) {
        if (found.filterFailures++ == 0) {
            found.firstFilterFailure = error.message();
        }
    }
    return false;
}

/// A SQL action that an operator applies. Unlike a rule's, it adds no RuleName, may change any system property that
/// can be set, and lets a text property take a value of another type. Safe to share between threads.
class Repair {
public:
    explicit Repair(const QString& sqlAction); ///< Throws Error for an invalid action.

    Message applyTo(const ReceivedMessage& received) const; ///< Throws Error if a statement fails.

private:
    Node m_statements;
};

} // namespace busbar::rules
