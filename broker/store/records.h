#pragma once

#include "engine/storage.h"
#include "model/amqp_writer.h"

/// How entries and entities are written in the store; docs/storage.md describes the format.
namespace busbar::store {

void writeEntry(amqp::Writer& writer, const engine::EntryPlace& place, const engine::Entry& entry);
std::pair<engine::EntryPlace, engine::Entry> readEntry(quint64 id, const amqp::Item& record);

QString entityText(const engine::StoredEntity& entity);
engine::StoredEntity readEntity(engine::EntityId id, const QString& text);

} // namespace busbar::store
