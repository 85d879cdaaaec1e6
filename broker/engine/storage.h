#pragma once

#include "model/entity.h"
#include "model/result.h"

#include <QSharedData>

#include <functional>

namespace busbar::engine {

using EntityId = quint32;

/// Where the storage keeps some bytes. They last as long as a stored entry refers to them.
struct PayloadRef {
    quint64 chunk = 0;
    quint32 offset = 0;
    quint32 size = 0;

    PayloadRef withoutFirst(quint32 bytes) const { return {chunk, offset + bytes, size - bytes}; }
};

/// The parts of an entry that most messages do without. Shared between entries, so never changed once made.
struct EntryDetails : QSharedData {
    std::optional<QString> sessionId; ///< Only where the entity requires sessions.
    PayloadRef head;                  ///< After a rule's action: its own head, the entry's payload being the body.
    Properties amendments;            ///< Merged into the message's properties on delivery.
    QString deadLetterSource;
    QString claim;            ///< The path of the local blob that the message stands for.
    bool resubmitted = false; ///< Dead-letter properties among the stored bytes are left out on delivery.
};

/// One copy of a message in one queue. A backlog costs this much memory a message, so it is kept small.
struct Entry {
    quint64 id = 0; ///< Given by Storage::add().
    PayloadRef payload;
    qint64 enqueuedSequenceNumber = 0;
    Time enqueuedTime{}; ///< While it is scheduled: when it is due.
    Duration timeToLive = never;
    QExplicitlySharedDataPointer<const EntryDetails> details;
    qint32 deliveryCount = 0;
    MessageState state = MessageState::Active;
    quint8 hops = 0;     ///< How often it has been forwarded.
    bool locked = false; ///< Not stored: locks end with the process.
};

struct EntryPlace {
    EntityId entity = 0;
    SubQueue subQueue = SubQueue::Main;
    qint64 sequenceNumber = 0;
};

struct StoredEntity {
    EntityId id = 0;
    EntityDescription description;
    Time createdAt{};
    Time updatedAt{};
};

struct SessionState {
    QByteArray bytes;
    Time updatedAt{};
};

/// Receives a storage's contents: the clock's offset, then entities in the order of their ids, then the rest.
struct Loader {
    std::function<void(Duration)> clockOffset;
    std::function<void(StoredEntity, qint64 lastSequenceNumber)> entity;
    std::function<void(const EntryPlace&, Entry)> entry;
    std::function<void(EntityId, const QString& sessionId, SessionState)> sessionState;
    std::function<void(EntityId, const QByteArray& key, Time seenAt)> seenId;
    std::function<void(const QString& collection, const QString& key, QByteArray)> document;
};

/// What the engine needs of a store. Called on the engine's thread, and never blocks it after load().
/// Writes are collected, and all those of one turn of the event loop are committed together or not at all.
class Storage {
public:
    /// Commits what is pending.
    virtual ~Storage() = default;

    /// Called once, first. Throws Error.
    virtual void load(const Loader& loader) = 0;

    /// See Engine::whenDurable().
    virtual void whenDurable(Reply<> reply) = 0;

    /// Set while commits fail. The storage keeps what is pending and tries again.
    virtual std::optional<Error> failure() const = 0;

    virtual void putClockOffset(Duration offset) = 0;
    virtual void putEntity(const StoredEntity& entity) = 0;
    virtual void putLastSequenceNumber(EntityId entity, qint64 sequenceNumber) = 0;
    virtual void putSessionState(EntityId entity, const QString& sessionId, std::optional<SessionState> state) = 0;
    virtual void putSeenId(EntityId entity, const QByteArray& key, Time seenAt) = 0;
    virtual void forgetSeenIds(EntityId entity, Time seenUpTo) = 0;
    virtual void clearSeenIds(EntityId entity) = 0;
    virtual void putDocument(const QString& collection, const QString& key, std::optional<QByteArray> document) = 0;

    /// With its session states and seen ids. Its entries are removed one by one.
    virtual void removeEntity(EntityId entity) = 0;

    /// Stores `first` and `second` side by side. An entry must refer to them in the same turn, or they are dropped.
    virtual PayloadRef addPayload(const Bytes& first, const Bytes& second) = 0;

    /// Gives the entry its id.
    virtual void add(const EntryPlace& place, Entry& entry) = 0;

    /// For any change but of the payload or head that it refers to.
    virtual void update(const EntryPlace& place, const Entry& entry) = 0;
    virtual void remove(const Entry& entry) = 0;

    /// The bytes, if they are in memory.
    virtual std::optional<Bytes> cached(const PayloadRef& payload) = 0;

    /// Reads the bytes as they are now, even if their entries are then removed. Answers from the event loop, and
    /// while it does, cached() has them too.
    virtual void read(std::vector<PayloadRef> payloads, Reply<std::vector<Bytes>> reply) = 0;
};

} // namespace busbar::engine
