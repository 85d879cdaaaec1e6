#pragma once

#include "rules/compiled_rule.h"
#include "rules/finding.h"
#include "rules/vocabulary.h"

#include <QSet>

namespace busbar::rules {

/// What tells a property's name from a slip.
struct Evidence {
    const Vocabulary& traffic;
    QSet<QString> tested; ///< The keys of properties that some filter tests against a constant.

    void addTestedBy(const CompiledRule& rule);
};

/// A filter or action as the checks see it, and where they report.
class LintedPart {
public:
    LintedPart(const CompiledRule& rule, Language language, const Evidence& evidence, std::vector<Finding>& findings);

    const CompiledRule& rule() const { return m_rule; }
    Language language() const { return m_language; }
    const Node& tree() const { return *m_rule.part(m_language).tree; }
    const Vocabulary& traffic() const { return m_evidence.traffic; }

    /// Empty for a correlation filter.
    const QString& text() const { return m_text; }
    QString textOf(const Node& node) const { return node.range.of(m_text); }

    /// Whether traffic has the property, a filter tests it, or this action sets it.
    bool isKnown(const PropertyName& property) const;

    /// Whether something has been reported about text that overlaps the node's.
    bool isReported(const Node& node) const;

    void report(const QString& check, Severity severity, Range range, const QString& message,
                std::vector<Fix> fixes = {});

private:
    const CompiledRule& m_rule;
    Language m_language;
    const Evidence& m_evidence;
    std::vector<Finding>& m_findings;
    QString m_text;
};

/// The fix `Write <text>`.
Fix rewrite(Range range, const QString& text);

// The checks. All but the first need a part that compiled.
void lintRefusal(LintedPart& part);
void lintNames(LintedPart& part);
void lintTypes(LintedPart& part);
void lintIdioms(LintedPart& part);

} // namespace busbar::rules
