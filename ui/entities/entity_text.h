#pragma once

#include "ui/entities/catalog.h"

namespace busbar::ui {

qint64 waitingMessages(const EntityCounts& counts); ///< Active and scheduled.
qint64 allDeadLetters(const EntityCounts& counts);  ///< Of both kinds.
qint64 droppedMessages(const EntityInfo& topic);    ///< Unmatched, unless its policy rejects or catches those.

/// `12 messages, 3 dead letters`; for a topic, its subscriptions and unmatched messages.
QString describeCounts(const EntityInfo& entity);

/// What goes with an entity when it is deleted, in a sentence.
QString describeLoss(const Catalog& catalog, const Address& entity);

/// What sets an entity apart from the default: `sessions`, `forwards to audit`, `disabled`.
QStringList traitsOf(const EntitySettings& settings);

/// Matches the entities whose names contain each of its words, in any letter case.
class EntityQuery {
public:
    explicit EntityQuery(const QString& text) : m_words(text.split(' ', Qt::SkipEmptyParts)) {}

    bool matches(const Address& entity) const;

private:
    QStringList m_words;
};

} // namespace busbar::ui
