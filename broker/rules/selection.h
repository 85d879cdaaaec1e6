#pragma once

#include "model/browsing.h"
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
