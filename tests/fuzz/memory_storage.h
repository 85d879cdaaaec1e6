#pragma once

#include "engine/storage.h"

namespace busbar::fuzz {

/// Holds payloads and forgets all else. Unlike the real store it has no thread, so an input takes the same path each
/// time.
class MemoryStorage final : public engine::Storage {
public:
    void load(const engine::Loader&) override {}
    void whenDurable(Reply<> reply) override { reply(Done{}); }
    std::optional<Error> failure() const override { return std::nullopt; }

    void putClockOffset(Duration) override {}
    void putEntity(const engine::StoredEntity&) override {}
    void putLastSequenceNumber(engine::EntityId, qint64) override {}
    void putSessionState(engine::EntityId, const QString&, std::optional<engine::SessionState>) override {}
    void putSeenId(engine::EntityId, const QByteArray&, Time) override {}
    void forgetSeenIds(engine::EntityId, Time) override {}
    void clearSeenIds(engine::EntityId) override {}
    void putDocument(const QString&, const QString&, std::optional<QByteArray>) override {}
    void removeEntity(engine::EntityId) override {}

    void add(const engine::EntryPlace&, engine::Entry& entry) override { entry.id = ++m_lastEntry; }
    void update(const engine::EntryPlace&, const engine::Entry&) override {}
    void remove(const engine::Entry&) override {}

    engine::PayloadRef addPayload(const Bytes& first, const Bytes& second) override
    {
        m_payloads.emplace_back(first.toByteArray() + second.toByteArray());
        return {m_payloads.size(), 0, static_cast<quint32>(m_payloads.back().size())};
    }

    std::optional<Bytes> cached(const engine::PayloadRef& payload) override
    {
        return payload.size == 0 ? Bytes() : m_payloads.at(payload.chunk - 1).sliced(payload.offset, payload.size);
    }

    void read(std::vector<engine::PayloadRef> payloads, Reply<std::vector<Bytes>> reply) override
    {
        std::vector<Bytes> bytes;
        std::ranges::transform(payloads, std::back_inserter(bytes), [this](const auto& each) { return *cached(each); });
        QMetaObject::invokeMethod(&m_context, [bytes, reply] { reply(bytes); }, Qt::QueuedConnection);
    }

private:
    QObject m_context;
    std::vector<Bytes> m_payloads;
    quint64 m_lastEntry = 0;
};

} // namespace busbar::fuzz
