#include "ui/rules/review.h"

#include "rules/analysis.h"
#include "rules/rule_tests.h"

#include <set>

namespace busbar::ui {
namespace {

std::set<std::size_t> receiversOf(const rules::TopicRules& topic, const Message& message)
{
    std::set<std::size_t> receivers;
    for (const rules::Copy& copy : topic.route(message, topic.arrivalOf(message)).copies) {
        receivers.insert(copy.subscription);
    }
    return receivers;
}

} // namespace

Review review(const rules::TopicRules& saved, const rules::TopicRules& draft, std::size_t subscription,
              const Traffic& traffic, const std::vector<RuleTest>& tests)
{
    Review result{rules::analyse(draft, subscription), subscription, traffic, rules::replay(saved, draft, *traffic)};

    for (const rules::Finding& finding : rules::findGaps(draft)) {
        if (finding.subscription == draft.subscriptions()[subscription].name ||
            (finding.example && receiversOf(saved, *finding.example) != receiversOf(draft, *finding.example))) {
            result.findings.push_back(finding);
        }
    }
    std::erase_if(result.findings,
                  [](const rules::Finding& finding) { return finding.severity == rules::Severity::Information; });
    for (const RuleTest& test : tests) {
        const QStringList failures = rules::runTest(draft, test);
        if (!failures.isEmpty() && failures != rules::runTest(saved, test)) {
            const QString message = QObject::tr("The test '%1' fails. %2").arg(test.name, failures.join(' '));
            result.findings.push_back({.check = "failing-test", .message = message, .example = test.message});
        }
    }
    return result;
}

} // namespace busbar::ui
