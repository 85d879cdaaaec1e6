#pragma once

#include "rules/parser.h"
#include "rules/router.h"

namespace busbar::rules {

/// A rule and its trees. Immutable, so drafts and threads can share it.
class CompiledRule {
public:
    /// Never throws: a draft may be broken, and then matches nothing.
    explicit CompiledRule(Rule rule);

    const Rule& rule() const { return m_rule; }
    const QString& name() const { return m_rule.name; }

    /// A correlation filter's tree is made of `Correlates` nodes, without ranges.
    const Parsed& filter() const { return m_filter; }

    /// Neither tree nor error if the rule has no action.
    const Parsed& action() const { return m_action; }

    const Parsed& part(Language language) const { return language == Language::Filter ? m_filter : m_action; }

    /// Null for a correlation filter or an absent action.
    const SqlExpression* source(Language language) const;

    bool isValid() const { return !m_filter.error && !m_action.error; }

    /// Throws Error (InvalidArgument) unless it is valid.
    void requireValid() const;

private:
    Rule m_rule;
    Parsed m_filter;
    Parsed m_action;
};

} // namespace busbar::rules
