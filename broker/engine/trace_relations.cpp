#include "engine/trace_relations.h"

#include "model/message_codec.h"
#include "model/trace.h"

namespace busbar::engine {
namespace {

struct CarriedId {
    QLatin1String field;
    QByteArray value;
    bool isOwn = false; ///< It names this message or its run, rather than something that it belongs to.
};

struct Carrier {
    JourneyId journey = 0;
    std::vector<CarriedId> ids;
};

constexpr std::array idProperties{QLatin1String("x-ms-workflow-run-id"), QLatin1String("InterchangeId"),
                                  QLatin1String("x-correlationId"), QLatin1String("x-conversationId"),
                                  QLatin1String("ConversationId")};

void addId(Carrier& carrier, CarriedId id)
{
    constexpr std::size_t maxIds = 32;
    if (!id.value.isEmpty() && carrier.ids.size() < maxIds &&
        std::ranges::count(carrier.ids, id.value, &CarriedId::value) == 0) {
        carrier.ids.push_back(std::move(id));
    }
}

/// Text is viewed in place, since the trace does not change meanwhile.
QByteArray idBytes(const amqp::Item& item)
{
    return item.isText() ? QByteArray::fromRawData(item.bytes().data(), item.bytes().size())
                         : fieldText(item).value_or(QString()).toUtf8();
}

void addIdsIn(Carrier& carrier, const Head& head)
{
    addId(carrier, {QLatin1String("MessageId"), idBytes(head.properties[Head::MessageId]), true});
    addId(carrier, {QLatin1String("CorrelationId"), idBytes(head.properties[Head::CorrelationId])});
    for (amqp::Reader properties = head.applicationProperties.elements(); !properties.atEnd();) {
        const auto [name, value] = properties.take<2>();
        for (const QLatin1String field : idProperties) {
            if (field.size() == name.bytes().size() &&
                field.compare(QLatin1String(name.bytes().data(), field.size()), Qt::CaseInsensitive) == 0) {
                addId(carrier, {field, idBytes(value)});
            }
        }
    }
}

std::vector<Carrier> carriersIn(const Trace& trace)
{
    std::vector<Carrier> carriers;
    QHash<JourneyId, std::size_t> places;
    trace.forEach([&](const Trace::Event& event) {
        if (event.head.isEmpty() && event.kind != TraceKind::Run) {
            return;
        }
        std::size_t& placeFromOne = places[event.journey];
        if (placeFromOne == 0) {
            carriers.push_back({event.journey});
            placeFromOne = carriers.size();
        }
        if (event.kind == TraceKind::Run) {
            addId(carriers[placeFromOne - 1], {idProperties.front(), event.detail->toUtf8(), true});
        } else {
            addIdsIn(carriers[placeFromOne - 1], Head(event.head));
        }
    });
    return carriers;
}

bool carries(const Carrier& carrier, const QByteArray& value)
{
    return std::ranges::count(carrier.ids, value, &CarriedId::value) > 0;
}

/// The places of the family's members, and whether there are more.
std::pair<std::set<std::size_t>, bool> relativesOf(const std::vector<Carrier>& carriers, const QByteArray& id,
                                                   std::size_t limit)
{
    QHash<QByteArray, std::vector<std::size_t>> byValue;
    for (std::size_t place = carriers.size(); place-- > 0;) {
        for (const CarriedId& carried : carriers[place].ids) {
            byValue[carried.value].push_back(place);
        }
    }
    const JourneyId asJourney = id.toULongLong(nullptr, 16);
    if (const auto own = std::ranges::find(carriers, asJourney, &Carrier::journey);
        own != carriers.end() && !byValue.contains(id)) {
        byValue[id].push_back(static_cast<std::size_t>(own - carriers.begin()));
    }
    std::set<std::size_t> members;
    for (std::deque<QByteArray> values{id}; !values.empty(); values.pop_front()) {
        for (const std::size_t place : byValue.take(values.front())) {
            if (members.contains(place)) {
                continue;
            }
            if (members.size() == limit) {
                return {members, true};
            }
            members.insert(place);
            for (const CarriedId& carried : carriers[place].ids) {
                values.push_back(carried.value);
            }
        }
    }
    return {members, false};
}

} // namespace

Family familyOf(const Trace& trace, const QString& id, std::size_t limit)
{
    const QByteArray wanted = id.toUtf8();
    const std::vector<Carrier> carriers = carriersIn(trace);
    const auto [members, more] = relativesOf(carriers, wanted, limit);

    Family family{{}, more};
    QHash<QByteArray, JourneyId> owners;
    QHash<QByteArray, JourneyId> firstCarriers;
    for (const std::size_t place : members) {
        const Carrier& carrier = carriers[place];
        Relative& relative = family.members.emplace_back(
            Relative{carrier.journey, carries(carrier, wanted) || journeyText(carrier.journey) == id});
        for (const auto* earlier : {&owners, &firstCarriers}) {
            for (const CarriedId& carried : carrier.ids) {
                if (!relative.parent && earlier->contains(carried.value)) {
                    relative.parent = earlier->value(carried.value);
                    relative.relation = QString("%1 '%2'").arg(carried.field, QString::fromUtf8(carried.value));
                }
            }
        }
        for (const CarriedId& carried : carrier.ids) {
            firstCarriers.insert(carried.value, firstCarriers.value(carried.value, carrier.journey));
            if (carried.isOwn) {
                owners.insert(carried.value, owners.value(carried.value, carrier.journey));
            }
        }
    }
    return family;
}

} // namespace busbar::engine
