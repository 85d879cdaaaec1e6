#include "rules/lint/linted_part.h"

#include "rules/clauses.h"

#include <algorithm>

namespace busbar::rules {

void Evidence::addTestedBy(const CompiledRule& rule)
{
    if (rule.filter().error) {
        return;
    }
    forEachClause(*rule.filter().tree, [this](const Node& clause, bool) {
        if (const std::optional<PropertyTest> test = propertyTestOf(clause)) {
            tested.insert(test->property->property.key());
        }
    });
}

LintedPart::LintedPart(const CompiledRule& rule, Language language, const Evidence& evidence,
                       std::vector<Finding>& findings)
    : m_rule(rule), m_language(language), m_evidence(evidence), m_findings(findings),
      m_text(rule.source(language) ? rule.source(language)->text : QString())
{
}

bool LintedPart::isKnown(const PropertyName& property) const
{
    const auto setsIt = [&](const Node& statement) { return statement.operands[0].property.key() == property.key(); };
    return traffic().find(property) || m_evidence.tested.contains(property.key()) ||
           (m_language == Language::Action && std::ranges::any_of(tree().operands, setsIt));
}

bool LintedPart::isReported(const Node& node) const
{
    return std::ranges::any_of(m_findings, [&](const Finding& finding) {
        return finding.part == m_language && finding.range.begin < node.range.end &&
               node.range.begin < finding.range.end;
    });
}

void LintedPart::report(const QString& check, Severity severity, Range range, const QString& message,
                        std::vector<Fix> fixes)
{
    const std::optional<Language> part = m_rule.source(m_language) ? std::optional(m_language) : std::nullopt;
    m_findings.push_back({check, severity, message, {}, m_rule.name(), part, range, std::move(fixes)});
}

Fix rewrite(Range range, const QString& text)
{
    return {"Write " + text, {{range, text}}};
}

} // namespace busbar::rules
