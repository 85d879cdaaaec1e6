#include "ui/activity/history.h"

#include "ui/entities/entity_text.h"

namespace busbar::ui {

void History::Figures::add(const Figures& other)
{
    arrived += other.arrived;
    delivered += other.delivered;
    waiting += other.waiting;
    deadLetters += other.deadLetters;
}

History::History(const Catalog& catalog, QObject* parent) : QObject(parent), m_catalog(catalog)
{
    connect(&catalog, &Catalog::changed, this, &History::follow);
}

qint64 History::currentStep() const
{
    return m_age.isValid() ? m_age.elapsed() / Duration(step).count() : 0;
}

void History::follow(const CatalogChange& change)
{
    for (const Address& entity : change.removed) {
        m_tracks.remove(entity.key());
    }
    for (const std::vector<Address>* entities : {&change.added, &change.edited, &change.moved}) {
        for (const Address& entity : *entities) {
            record(entity);
        }
    }
    if (!m_age.isValid()) {
        m_age.start();
    }
}

void History::record(const Address& entity)
{
    const EntityCounts& counts = m_catalog.find(entity)->counts;
    const Figures now{counts.arrived, counts.delivered, waitingMessages(counts), allDeadLetters(counts)};
    if (now.arrived + now.waiting + now.deadLetters == 0 && !m_tracks.contains(entity.key())) {
        return;
    }
    Track& track = m_tracks[entity.key()];
    const Figures before = std::exchange(track.latest, now);
    if (!m_age.isValid()) {
        return;
    }
    const qint64 current = currentStep();
    if (track.changes.empty() || track.changes.back().first != current) {
        std::erase_if(track.changes, [current](const auto& change) { return change.first < current - steps; });
        track.changes.emplace_back(current, Figures());
    }
    // The running totals start again when the broker does.
    track.changes.back().second.add({std::max<qint64>(0, now.arrived - before.arrived),
                                     std::max<qint64>(0, now.delivered - before.delivered),
                                     now.waiting - before.waiting, now.deadLetters - before.deadLetters});
}

History::Series History::of(const Address& entity) const
{
    std::vector<const EntityInfo*> parts =
        entity.name.isEmpty() ? m_catalog.entities() : std::vector<const EntityInfo*>();
    if (const EntityInfo* itself = m_catalog.find(entity)) {
        parts = entity.isSubscription() ? parts : m_catalog.subscriptionsOf(entity);
        parts.push_back(itself);
    }

    const qint64 current = currentStep();
    Figures level;
    std::vector<Figures> changes(std::min<qint64>(steps, current) + 1); // Newest first.
    for (const EntityInfo* part : parts) {
        const Address& address = part->description.address;
        const auto track = m_tracks.constFind(address.key());
        if (track == m_tracks.constEnd()) {
            continue;
        }
        level.add(track->latest);
        for (auto [at, change] : track->changes) {
            if (address.isSubscription() && !entity.isSubscription()) {
                change.arrived = 0; // Counted once, at the topic.
            }
            if (current - at < std::ssize(changes)) {
                changes[current - at].add(change);
            }
        }
    }

    Series series;
    const auto perSecond = [](qint64 count) { return static_cast<double>(count) / step.count(); };
    for (const Figures& change : changes) {
        if (&change != &changes.front()) { // The newest step is not over, so it has no rate yet.
            series.arrivals.prepend(perSecond(change.arrived));
            series.deliveries.prepend(perSecond(change.delivered));
        }
        series.waiting.prepend(static_cast<double>(level.waiting));
        series.deadLetters.prepend(static_cast<double>(level.deadLetters));
        level.add({0, 0, -change.waiting, -change.deadLetters});
    }
    return series;
}

} // namespace busbar::ui
