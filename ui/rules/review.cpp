#include "ui/rules/review.h"

#include "rules/analysis.h"
#include "rules/rule_tests.h"

namespace busbar::ui {

Review review(const rules::TopicRules& saved, const rules::TopicRules& draft, std::size_t subscription,
              const Traffic& traffic, const std::vector<RuleTest>& tests)
{
    Review result{rules::analyse(draft, subscription), subscription, traffic, rules::replay(saved, draft, *traffic)};
    std::ranges::move(rules::findGaps(draft), std::back_inserter(result.findings));
    std::erase_if(result.findings,
                  [](const rules::Finding& finding) { return finding.severity == rules::Severity::Information; });
    for (const RuleTest& test : tests) {
        if (const QStringList failures = rules::runTest(draft, test); !failures.isEmpty()) {
            result.findings.push_back(
                {.check = "failing-test",
                 .message = QObject::tr("The test '%1' fails. %2").arg(test.name, failures.join(' ')),
                 .example = test.message});
        }
    }
    return result;
}

} // namespace busbar::ui
