#include "rules/rule_tests.h"

#include "rules/changes.h"
#include "rules/printer.h"
#include "rules/reasons.h"

#include <algorithm>
#include <map>

namespace busbar::rules {

namespace {

/// What one subscription, or its dead letters, should get and does get.
struct Destination {
    struct Arrived {
        Message message;
        Message again; ///< From a second run, to tell which values vary.
    };

    std::vector<const RuleTest::Copy*> expected;
    std::vector<Arrived> arrived;
};

std::vector<PropertyChange> mismatches(const Message& sent, const Message& expected,
                                       const Destination::Arrived& arrived)
{
    std::vector<PropertyChange> changes = lastingChanges(expected, arrived.message, arrived.again);
    // No rule can clear a system property, so a test need not repeat those that the sender set.
    const std::vector<PropertyChange> byRules = changesBetween(sent, arrived.message);
    std::erase_if(changes, [&](const PropertyChange& change) {
        return change.property.scope == Scope::System && !change.before &&
               std::ranges::none_of(byRules,
                                    [&](const auto& made) { return made.property.key() == change.property.key(); });
    });
    return changes;
}

QString valueInWords(const std::optional<Value>& value)
{
    return value ? describe(*value) : "absent";
}

QStringList compareContents(const QString& place, const Message& sent, Destination destination)
{
    std::vector<const Message*> unmet;
    for (const RuleTest::Copy* expected : destination.expected) {
        if (!expected->message) {
            continue;
        }
        const auto match = std::ranges::find_if(destination.arrived, [&](const Destination::Arrived& arrived) {
            return mismatches(sent, *expected->message, arrived).empty();
        });
        if (match == destination.arrived.end()) {
            unmet.push_back(&*expected->message);
        } else {
            destination.arrived.erase(match);
        }
    }
    QStringList differences;
    for (std::size_t index = 0; index < unmet.size(); ++index) {
        for (const PropertyChange& change : mismatches(sent, *unmet[index], destination.arrived[index])) {
            differences << QString("%1: %2 should be %3, but is %4.")
                               .arg(place, print(change.property), valueInWords(change.before),
                                    valueInWords(change.after));
        }
    }
    return differences;
}

} // namespace

RuleTest recordTest(const TopicRules& topic, const QString& name, const Message& message)
{
    RuleTest test{name, message};
    for (const Copy& copy : topic.route(message, topic.arrivalOf(message)).copies) {
        RuleTest::Copy expected{topic.subscriptions()[copy.subscription].name, copy.failure.has_value()};
        if (!copy.failure) {
            expected.message = copy.changed.value_or(message);
            expected.message->body = {};
            expected.message->originalHead = {};
        }
        test.expected.push_back(std::move(expected));
    }
    return test;
}

QStringList runTest(const TopicRules& topic, const RuleTest& test)
{
    QStringList differences;
    std::map<std::pair<std::size_t, bool>, Destination> destinations;
    for (const RuleTest::Copy& expected : test.expected) {
        if (const std::optional<std::size_t> subscription = topic.indexOf(expected.subscription)) {
            destinations[{*subscription, expected.deadLettered}].expected.push_back(&expected);
        } else {
            differences << QString("The topic has no subscription '%1'.").arg(expected.subscription);
        }
    }

    Arrival arrival = topic.arrivalOf(test.message);
    const std::vector<Copy> copies = topic.route(test.message, arrival).copies;
    ++arrival.sequenceNumber;
    arrival.enqueuedTime += std::chrono::seconds(1);
    const std::vector<Copy> again = topic.route(test.message, arrival).copies;
    for (std::size_t index = 0; index < copies.size(); ++index) {
        const Copy& copy = copies[index];
        const Copy& repeated = again.size() == copies.size() ? again[index] : copy;
        destinations[{copy.subscription, copy.failure.has_value()}].arrived.push_back(
            {copy.changed.value_or(test.message), repeated.changed.value_or(test.message)});
    }

    for (const auto& [where, destination] : destinations) {
        const QString place = topic.subscriptions()[where.first].name + (where.second ? "'s dead letters" : "");
        if (destination.expected.size() == destination.arrived.size()) {
            differences << compareContents(place, test.message, destination);
        } else {
            differences << QString("%1: expected %2, but got %3.")
                               .arg(place, counted(std::ssize(destination.expected), "copy", "copies"),
                                    QString::number(destination.arrived.size()));
        }
    }
    return differences;
}

} // namespace busbar::rules
