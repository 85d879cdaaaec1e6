#pragma once

#include "engine/context.h"
#include "engine/entry.h"

namespace busbar::engine {

class Entity;

/// A message on its way into a queue or topic, with the few fields that decide what becomes of it.
class Incoming {
public:
    /// From a sender: checks Azure's limits on its fields and fills in what Azure does. Throws Error.
    static Incoming fromSender(EncodedMessage message, Context& context);

    /// From another queue. Its bytes are shared with that entry, not stored again.
    static Incoming fromEntry(const EncodedMessage& message, const Entry& entry);

    const EncodedMessage& message() const { return m_message; }
    bool hasSessionId() const { return !m_sessionId.isNull(); }
    QByteArray duplicateKey(bool partitioned) const;

    /// When it is to be enqueued, on the wall clock, if that is after `now`.
    std::optional<Time> dueAfter(Time now) const { return m_due > now ? m_due : std::nullopt; }

    /// In place of what the message says.
    void setDue(std::optional<Time> due) { m_due = due; }

    /// Its body is that entry's, and is not stored again.
    void shareBodyOf(const Entry& entry);

    void store(Storage& storage);

    /// Records how it came. Call it after store(), unless the message is dropped.
    void traceArrival(const Entity& entity, qint64 sequenceNumber, SubQueue subQueue = SubQueue::Main);
    JourneyId journey() const { return m_stored ? journeyOf(*m_stored) : m_unstoredJourney; }

    /// A copy for the entity, as it is or as an action changed it. All copies share one stored body.
    Entry entryFor(const Entity& entity, const Message* changed = nullptr);

    TraceKind cameBy{};
    QString from; ///< The sender, or the entity that it was in.
    std::optional<qint64> reservedNumber;
    QString deadLetterSource;
    quint8 hops = 0;

private:
    Incoming(EncodedMessage message, const Head& head);

    EncodedMessage m_message;
    amqp::Item m_messageId; ///< These view m_message's bytes, which never move.
    amqp::Item m_sessionId;
    amqp::Item m_partitionKey;
    QString m_claim;
    Duration m_timeToLive;
    std::optional<Time> m_due;
    qint64 m_enqueuedSequenceNumber = 0;
    std::optional<PayloadRef> m_stored; ///< Ends with the body.
    std::optional<PayloadRef> m_storedHead;
    JourneyId m_unstoredJourney = 0;
    bool m_storedWithHead = true;
};

} // namespace busbar::engine
