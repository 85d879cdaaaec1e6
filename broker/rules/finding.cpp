#include "rules/finding.h"

#include <algorithm>
#include <array>

namespace busbar::rules {

QString severityName(Severity severity)
{
    static constexpr std::array names{"error", "warning", "information"};
    return names.at(static_cast<std::size_t>(severity));
}

QString edited(QString text, std::span<const TextEdit> edits)
{
    qsizetype shift = 0;
    for (const TextEdit& edit : edits) {
        text.replace(edit.range.begin + shift, edit.range.size(), edit.text);
        shift += edit.text.size() - edit.range.size();
    }
    return text;
}

std::vector<Rule> fixed(std::vector<Rule> rules, const Finding& finding, const Fix& fix)
{
    const auto rule = std::ranges::find(rules, finding.rule, &Rule::name);
    if (rule == rules.end()) {
        if (fix.replacement) {
            rules.push_back(*fix.replacement);
        }
    } else if (fix.removesRule) {
        rules.erase(rule);
    } else if (fix.replacement) {
        *rule = *fix.replacement;
    } else if (finding.part == Language::Action && rule->action) {
        rule->action->text = edited(rule->action->text, fix.edits);
    } else if (auto* filter = std::get_if<SqlExpression>(&rule->filter); filter && finding.part == Language::Filter) {
        filter->text = edited(filter->text, fix.edits);
    }
    return rules;
}

} // namespace busbar::rules
