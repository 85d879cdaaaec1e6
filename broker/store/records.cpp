#include "store/records.h"

#include "model/json.h"

namespace busbar::store {
namespace {

void writePayload(amqp::Writer& writer, const engine::PayloadRef& payload)
{
    writer.compact(static_cast<qint64>(payload.chunk)).compact(payload.offset).compact(payload.size);
}

engine::PayloadRef readPayload(amqp::Reader& fields)
{
    const auto [chunk, offset, size] = fields.take<3>();
    return {static_cast<quint64>(chunk.toInteger()), static_cast<quint32>(offset.toInteger()),
            static_cast<quint32>(size.toInteger())};
}

template <typename Enum>
Enum readEnum(const amqp::Item& item, Enum last)
{
    const qint64 value = item.toInteger();
    if (value < 0 || value > static_cast<qint64>(last)) {
        throw Error(ErrorKind::Malformed, "A message is in an unknown state.");
    }
    return static_cast<Enum>(value);
}

} // namespace

void writeEntry(amqp::Writer& writer, const engine::EntryPlace& place, const engine::Entry& entry)
{
    writer.list([&] {
        writer.compact(place.entity).compact(static_cast<qint64>(place.subQueue)).compact(place.sequenceNumber);
        writePayload(writer, entry.payload);
        writer.compact(entry.enqueuedSequenceNumber).timestamp(entry.enqueuedTime);
        if (entry.timeToLive < never) {
            writer.compact(entry.timeToLive.count());
        } else {
            writer.null();
        }
        writer.compact(entry.deliveryCount).compact(static_cast<qint64>(entry.state)).compact(entry.hops);
        if (const engine::EntryDetails* details = entry.details.data()) {
            writer.stringOrNull(details->sessionId);
            writePayload(writer, details->head);
            writer.properties(details->amendments).string(details->deadLetterSource).boolean(details->resubmitted);
            writer.string(details->claim);
        }
    });
}

std::pair<engine::EntryPlace, engine::Entry> readEntry(quint64 id, const amqp::Item& record)
{
    amqp::Reader fields = record.elements();
    const auto [entity, subQueue, sequenceNumber] = fields.take<3>();
    const engine::EntryPlace place{static_cast<engine::EntityId>(entity.toInteger()),
                                   readEnum(subQueue, SubQueue::TransferDeadLetter), sequenceNumber.toInteger()};
    engine::Entry entry{id, readPayload(fields)};
    entry.enqueuedSequenceNumber = fields.next().toInteger();
    entry.enqueuedTime = fields.next().toTime();
    entry.timeToLive = Duration(fields.next().toInteger(never.count()));
    entry.deliveryCount = static_cast<qint32>(fields.next().toInteger());
    entry.state = readEnum(fields.next(), MessageState::Scheduled);
    entry.hops = static_cast<quint8>(fields.next().toInteger());
    if (!fields.atEnd()) {
        auto* details = new engine::EntryDetails;
        entry.details.reset(details);
        if (const amqp::Item sessionId = fields.next(); !sessionId.isNull()) {
            details->sessionId = sessionId.toText();
        }
        details->head = readPayload(fields);
        details->amendments = fields.next().toProperties();
        details->deadLetterSource = fields.next().toText();
        details->resubmitted = fields.next().toBool();
        details->claim = fields.next().toText();
    }
    return {place, std::move(entry)};
}

QString entityText(const engine::StoredEntity& entity)
{
    Json rulesCreatedAt = Json::array();
    for (const Rule& rule : entity.description.rules) {
        rulesCreatedAt.push_back(toJson(rule.createdAt));
    }
    return QString::fromUtf8(printJson({{"description", toJson(entity.description)},
                                        {"createdAt", toJson(entity.createdAt)},
                                        {"updatedAt", toJson(entity.updatedAt)},
                                        {"rulesCreatedAt", rulesCreatedAt}}));
}

engine::StoredEntity readEntity(engine::EntityId id, const QString& text)
{
    const Json json = parseJson(text.toUtf8());
    JsonFields fields(json);
    engine::StoredEntity entity{id, fields.required<EntityDescription>("description"),
                                fields.required<Time>("createdAt"), fields.required<Time>("updatedAt")};
    std::vector<Time> times = fields.list<Time>("rulesCreatedAt");
    times.resize(entity.description.rules.size());
    for (std::size_t index = 0; index < times.size(); ++index) {
        entity.description.rules[index].createdAt = times[index];
    }
    return entity;
}

} // namespace busbar::store
