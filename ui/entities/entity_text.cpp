#include "ui/entities/entity_text.h"

#include "model/settings.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {

qint64 waitingMessages(const EntityCounts& counts)
{
    return counts.active + counts.scheduled;
}

qint64 allDeadLetters(const EntityCounts& counts)
{
    return counts.deadLetters + counts.transferDeadLetters;
}

qint64 droppedMessages(const EntityInfo& topic)
{
    return topic.description.settings.unmatchedMessages == UnmatchedPolicy::Drop ? topic.counts.unmatched : 0;
}

QString describeCounts(const EntityInfo& entity)
{
    const EntityCounts& counts = entity.counts;
    QStringList parts{entity.description.kind == EntityKind::Topic ? countOf(counts.subscriptions, "subscription")
                                                                   : countOf(waitingMessages(counts), "message")};
    if (allDeadLetters(counts) > 0) {
        parts.append(countOf(allDeadLetters(counts), "dead letter"));
    }
    if (counts.unmatched > 0) {
        parts.append(countOf(counts.unmatched, "unmatched message"));
    }
    return parts.join(", ");
}

QString describeLoss(const Catalog& catalog, const Address& entity)
{
    std::vector<const EntityInfo*> lost =
        entity.isSubscription() ? std::vector<const EntityInfo*>() : catalog.subscriptionsOf(entity);
    const qint64 subscriptions = std::ssize(lost);
    lost.push_back(catalog.find(entity));
    qint64 rules = 0;
    qint64 messages = 0;
    qint64 deadLetters = 0;
    for (const EntityInfo* each : lost) {
        rules += std::ssize(each->description.rules);
        messages += waitingMessages(each->counts);
        deadLetters += allDeadLetters(each->counts);
    }
    QStringList parts;
    for (const auto& [count, noun] : {std::pair{subscriptions, "subscription"},
                                      {rules, "rule"},
                                      {messages, "message"},
                                      {deadLetters, "dead letter"}}) {
        if (count > 0) {
            parts.append(countOf(count, noun));
        }
    }
    return parts.isEmpty() ? "It is empty."
                           : QString("This also deletes %1, and cannot be undone.")
                                 .arg(QLocale(QLocale::English).createSeparatedList(parts));
}

QStringList traitsOf(const EntitySettings& settings)
{
    QStringList traits;
    if (settings.status != EntityStatus::Active) {
        traits.append(asWords(findSetting(EntityKind::Queue, u"status")->text(settings)).toLower());
    }
    if (settings.requiresSession) {
        traits.append("sessions");
    }
    if (settings.requiresDuplicateDetection) {
        traits.append("detects duplicates");
    }
    if (!settings.forwardTo.isEmpty()) {
        traits.append("forwards to " + Address::parse(settings.forwardTo).path());
    }
    return traits;
}

bool EntityQuery::matches(const Address& entity) const
{
    return std::ranges::all_of(m_words, [&](const QString& word) {
        if (word.contains('/')) {
            return entity.path().contains(word, Qt::CaseInsensitive) ||
                   QString(entity.name + '/' + entity.subscription).contains(word, Qt::CaseInsensitive);
        }
        return entity.name.contains(word, Qt::CaseInsensitive) ||
               entity.subscription.contains(word, Qt::CaseInsensitive);
    });
}

} // namespace busbar::ui
