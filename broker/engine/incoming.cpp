#include "engine/incoming.h"

#include "engine/entity.h"
#include "model/blob.h"

namespace busbar::engine {
namespace {

constexpr qsizetype maxIdLength = 128;
constexpr qsizetype maxPropertyBytes = 32 * 1024;
constexpr qsizetype maxHeadBytes = 64 * 1024;

void checkIdLength(const amqp::Item& id, const char* name)
{
    if (id.encoded().size() > maxIdLength && fieldText(id)->size() > maxIdLength) {
        throw Error(ErrorKind::InvalidArgument, QString("%1 is longer than %2 characters.").arg(name).arg(maxIdLength));
    }
}

void checkPropertySizes(const Head& head, qsizetype headSize)
{
    if (headSize <= maxPropertyBytes) {
        return;
    }
    for (amqp::Reader properties = head.applicationProperties.elements(); !properties.atEnd();) {
        const auto [name, value] = properties.take<2>();
        if ((value.isText() || value.isBinary() ? value.bytes() : value.encoded()).size() > maxPropertyBytes) {
            throw Error(ErrorKind::MessageTooLarge,
                        QString("The property '%1' is larger than 32 KB.").arg(name.toText().left(100)));
        }
    }
    if (headSize > maxHeadBytes) {
        throw Error(ErrorKind::MessageTooLarge, "The message's properties together are larger than 64 KB.");
    }
}

} // namespace

Incoming::Incoming(EncodedMessage message, const Head& head)
    : m_message(std::move(message)), m_messageId(head.properties[Head::MessageId]),
      m_sessionId(head.properties[Head::GroupId]), m_partitionKey(head.annotation(annotation::partitionKey)),
      m_claim(claimedBlobPath(m_message)), m_timeToLive(head.timeToLive().value_or(never)),
      m_due(head.scheduledEnqueueTime())
{
}

Incoming Incoming::fromSender(EncodedMessage message, Context& context)
{
    const Head head(message.head.view());
    checkPropertySizes(head, message.head.size());
    Incoming incoming(std::move(message), head);
    checkIdLength(incoming.m_messageId, "MessageId");
    checkIdLength(incoming.m_sessionId, "SessionId");
    checkIdLength(incoming.m_partitionKey, "PartitionKey");
    if (incoming.m_timeToLive <= Duration(0)) {
        throw Error(ErrorKind::InvalidArgument, "TimeToLive must be greater than zero.");
    }
    const bool lacksPartitionKey = incoming.hasSessionId() && incoming.m_partitionKey.isNull();
    if (incoming.hasSessionId() && !lacksPartitionKey &&
        fieldText(incoming.m_sessionId) != fieldText(incoming.m_partitionKey)) {
        throw Error(ErrorKind::InvalidArgument, "SessionId and PartitionKey must be equal when both are set.");
    }
    if (!incoming.m_messageId.isNull() && !lacksPartitionKey) {
        return incoming;
    }

    Message completed = decode(incoming.m_message);
    if (!completed.messageId) {
        completed.messageId = context.newUuid().toString(QUuid::Id128);
    }
    if (lacksPartitionKey) {
        completed.partitionKey = completed.sessionId;
    }
    const EncodedMessage encoded = encode(completed);
    return {encoded, Head(encoded.head.view())};
}

Incoming Incoming::fromEntry(const EncodedMessage& message, const Entry& entry)
{
    Incoming incoming(message, Head(message.head.view()));
    incoming.deadLetterSource = entry.details ? entry.details->deadLetterSource : QString();
    incoming.hops = entry.hops;
    incoming.m_enqueuedSequenceNumber = entry.enqueuedSequenceNumber;
    incoming.m_stored = entry.payload;
    incoming.m_storedWithHead = !hasOwnHead(entry) && !isAmended(entry);
    if (!hasOwnHead(entry)) { // The sender's schedule has been kept already, if early by the wall clock.
        incoming.m_due.reset();
    }
    return incoming;
}

QByteArray Incoming::duplicateKey(bool partitioned) const
{
    const auto bytesOf = [](const amqp::Item& field) {
        return field.isText() ? field.bytes().toByteArray() : fieldText(field).value_or(QString()).toUtf8();
    };
    return partitioned ? bytesOf(m_messageId) + '\0' + bytesOf(m_partitionKey) : bytesOf(m_messageId);
}

void Incoming::shareBodyOf(const Entry& entry)
{
    m_stored = entry.payload;
    m_storedWithHead = false;
}

void Incoming::store(Storage& storage)
{
    if (!m_stored) {
        m_stored = storage.addPayload(m_message.head, m_message.body);
    }
}

void Incoming::traceArrival(const Entity& entity, qint64 sequenceNumber, SubQueue subQueue)
{
    Trace& trace = entity.context().trace;
    if (!m_stored) {
        m_unstoredJourney = trace.newUnstoredJourney();
    }
    trace.record({cameBy, journey(), &entity.path(), subQueue, sequenceNumber, &from, 0, m_message.head.view()});
}

Entry Incoming::entryFor(const Entity& entity, const Message* changed)
{
    Storage& storage = entity.context().storage;
    store(storage);

    Entry entry;
    entry.payload = *m_stored;
    entry.enqueuedSequenceNumber = m_enqueuedSequenceNumber;
    entry.enqueuedTime = entity.context().clock.now();
    entry.hops = hops;
    entry.timeToLive = std::min({changed ? changed->timeToLive.value_or(never) : m_timeToLive,
                                 entity.settings().defaultMessageTimeToLive,
                                 entity.parent() ? entity.parent()->settings().defaultMessageTimeToLive : never});
    if (changed || !m_storedWithHead) {
        if (!changed && !m_storedHead) {
            m_storedHead = storage.addPayload(m_message.head, {});
        }
        entry.payload = m_stored->withoutFirst(m_stored->size - static_cast<quint32>(m_message.body.size()));
        editDetails(entry).head = changed ? storage.addPayload(encode(*changed).head, {}) : *m_storedHead;
    }
    if (entity.settings().requiresSession) {
        editDetails(entry).sessionId = changed ? changed->sessionId : fieldText(m_sessionId);
    }
    if (!m_claim.isEmpty()) {
        editDetails(entry).claim = m_claim;
    }
    if (!deadLetterSource.isEmpty()) {
        editDetails(entry).deadLetterSource = deadLetterSource;
    }
    return entry;
}

} // namespace busbar::engine
