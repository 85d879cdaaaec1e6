#include "ui/rules/peeked_traffic.h"

#include "model/message_codec.h"
#include "rules/action.h"

namespace busbar::ui {
namespace {

// On Azure each call is billed, and each body travels whole.
constexpr std::size_t mostPeekedSources = 10;
constexpr int mostPeekedOfEach = 25;

std::vector<Address> sourcesOf(const Catalog& catalog, const Address& topic)
{
    std::vector<Address> sources;
    for (const EntityInfo* subscription : catalog.subscriptionsOf(topic)) {
        if (subscription->counts.active > 0) {
            sources.push_back(subscription->description.address);
        }
        if (subscription->counts.deadLetters > 0) {
            sources.push_back(subscription->description.address.deadLetters());
        }
    }
    sources.resize(std::min(sources.size(), mostPeekedSources));
    return sources;
}

struct Gathering {
    std::size_t awaited = 0;
    std::optional<Error> failure;
    std::map<qint64, TrafficRecord> records; ///< By their number at the topic.

    void take(const ReceivedMessage& copy)
    {
        const Stamp& stamp = copy.stamp;
        const qint64 number = stamp.enqueuedSequenceNumber > 0 ? stamp.enqueuedSequenceNumber : stamp.sequenceNumber;
        TrafficRecord record{copy.message, number, stamp.enqueuedTime, encode(copy.message).size()};
        record.message.body = {};
        Properties& properties = record.message.properties;
        erase_if(properties, [](const Property& property) { return isDeadLetterProperty(property.name); });
        const bool wasEdited =
            erase_if(properties, [](const Property& property) { return property.name == rules::ruleNameProperty; }) > 0;
        // A copy that no action has edited is nearer to what was sent.
        if (!wasEdited || !records.contains(number)) {
            records[number] = record;
        }
    }

    Result<std::vector<TrafficRecord>> result() const
    {
        if (failure && records.empty()) {
            return *failure;
        }
        std::vector<TrafficRecord> traffic;
        traffic.reserve(records.size());
        for (const auto& [number, record] : records) {
            traffic.push_back(record);
        }
        return traffic;
    }
};

} // namespace

qint64 peekableMessages(const Catalog& catalog, const Address& topic)
{
    qint64 count = 0;
    for (const EntityInfo* subscription : catalog.subscriptionsOf(topic)) {
        count += subscription->counts.active + subscription->counts.deadLetters;
    }
    return count;
}

void peekTraffic(client::Namespace& broker, const Catalog& catalog, const Address& topic,
                 const Reply<std::vector<TrafficRecord>>& reply)
{
    const std::vector<Address> sources = sourcesOf(catalog, topic);
    const auto gathering = std::make_shared<Gathering>(Gathering{sources.size()});
    const auto take = [gathering, reply](const Result<std::vector<ReceivedMessage>>& peeked) {
        if (peeked.ok()) {
            std::ranges::for_each(peeked.value(), std::bind_front(&Gathering::take, gathering));
        } else {
            gathering->failure = peeked.error();
        }
        if (--gathering->awaited == 0) {
            reply(gathering->result());
        }
    };
    for (const Address& source : sources) {
        broker.peek(source, 0, mostPeekedOfEach, {&broker, take});
    }
    if (sources.empty()) {
        reply(gathering->result());
    }
}

} // namespace busbar::ui
