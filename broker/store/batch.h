#pragma once

#include "engine/storage.h"
#include "store/paged_table.h"

#include <QHash>

namespace busbar::store {

/// The changes that one commit writes, gathered on the engine's thread.
struct Batch {
    struct SeenIds {
        amqp::Writer records;
        Time newest{};
    };

    std::optional<Duration> clockOffset;
    std::map<engine::EntityId, engine::StoredEntity> entities;
    std::vector<engine::EntityId> removedEntities;
    QHash<engine::EntityId, qint64> lastSequenceNumbers;
    std::map<std::pair<engine::EntityId, QString>, std::optional<engine::SessionState>> sessionStates;
    std::map<engine::EntityId, SeenIds> seenIds;
    std::map<engine::EntityId, Time> forgottenIds;
    std::vector<engine::EntityId> clearedIds; ///< Before the seen ids are added.
    std::map<std::pair<QString, QString>, std::optional<QByteArray>> documents;
    std::map<quint64, QByteArray> chunks;
    std::vector<quint64> removedChunks;
    RecordChanges entries;
    engine::EntryPlace lastAdded;
    bool removesEntries = false;
};

} // namespace busbar::store
