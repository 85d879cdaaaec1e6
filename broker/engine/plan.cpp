#include "engine/plan.h"

#include "engine/errors.h"
#include "model/settings.h"

namespace busbar::engine {
namespace {

constexpr qint64 maxQueuesAndTopics = 10'000;
constexpr qint64 maxSubscriptions = 2'000;
constexpr qint64 maxSqlFilters = 2'000;
constexpr qint64 maxCorrelationFilters = 100'000;

void requireWithin(qint64 count, qint64 limit, const char* holder, const char* what)
{
    if (count > limit) {
        throw Error(ErrorKind::QuotaExceeded, QString("A %1 has at most %2 %3.").arg(holder).arg(limit).arg(what));
    }
}

struct TopicTotals {
    qint64 subscriptions = 0;
    qint64 sqlFilters = 0;
    qint64 correlationFilters = 0;

    void add(const EntityDescription& subscription, int sign)
    {
        subscriptions += sign;
        for (const Rule& rule : subscription.rules) {
            (std::holds_alternative<SqlExpression>(rule.filter) ? sqlFilters : correlationFilters) += sign;
        }
    }
};

void checkUpdate(const EntityDescription& entity, const EntityDescription& existing)
{
    if (entity.kind != existing.kind) {
        throw Error(ErrorKind::EntityExists, QString("The %1 already has this name.").arg(describe(existing)));
    }
    for (const Setting& setting : settingsOf(entity.kind)) {
        if (setting.trait == Setting::FixedAtCreation && setting.differs(entity.settings, existing.settings)) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("The value for the %1 property of an existing %2 cannot be changed.")
                            .arg(setting.azureName(), kindName(entity.kind)));
        }
    }
}

void checkNewRules(const EntityDescription& entity, const Entity* existing)
{
    QHash<QString, const Rule*> known;
    for (const Rule& rule : existing ? std::span(existing->description().rules) : std::span<const Rule>()) {
        known.insert(rule.name, &rule);
    }
    for (const Rule& rule : entity.rules) {
        if (const Rule* same = known.value(rule.name); !same || *same != rule) {
            rules::validate(rule);
        }
    }
}

/// Follows what the catalog would hold after each step of a plan.
class Planner {
public:
    explicit Planner(const Catalog& catalog) : m_catalog(catalog), m_topLevel(std::ssize(catalog.queuesAndTopics())) {}

    void remove(const Address& address)
    {
        const Entity& entity = m_catalog.get(address);
        if (address.subQueue != SubQueue::Main) {
            throw Error(ErrorKind::NotAllowed, "A dead-letter queue cannot be deleted by itself.");
        }
        if (m_removed.insert(address.key()).second && !entity.parent()) {
            --m_topLevel;
        }
    }

    void check(const EntityDescription& entity)
    {
        validate(entity);
        if (!m_listed.insert(entity.address.key()).second) {
            throw Error(ErrorKind::InvalidArgument, "It is listed twice.");
        }
        const Entity* existing = isRemoved(entity.address) ? nullptr : m_catalog.find(entity.address);
        if (existing) {
            checkUpdate(entity, existing->description());
        }
        checkNewRules(entity, existing);
        if (entity.kind == EntityKind::Subscription) {
            checkInTopic(entity, existing);
        } else if (!existing) {
            requireWithin(++m_topLevel, maxQueuesAndTopics, "namespace", "queues and topics");
            if (entity.kind == EntityKind::Topic) {
                m_topics.try_emplace(entity.address.key());
            }
        }
    }

private:
    bool isRemoved(const Address& address) const
    {
        return !m_removed.empty() && (m_removed.contains(address.key()) || m_removed.contains(address.topic().key()));
    }

    void checkInTopic(const EntityDescription& subscription, const Entity* existing)
    {
        TopicTotals& totals = totalsOf(subscription.address.topic());
        if (existing) {
            totals.add(existing->description(), -1);
        }
        totals.add(subscription, 1);
        requireWithin(totals.subscriptions, maxSubscriptions, "topic", "subscriptions");
        requireWithin(totals.sqlFilters, maxSqlFilters, "topic", "SQL filters");
        requireWithin(totals.correlationFilters, maxCorrelationFilters, "topic", "correlation filters");
    }

    TopicTotals& totalsOf(const Address& address)
    {
        const auto [totals, isNew] = m_topics.try_emplace(address.key());
        if (isNew) {
            if (isRemoved(address)) {
                throw entityNotFound(address);
            }
            Topic* topic = m_catalog.get(address).topic();
            if (!topic) {
                throw Error(ErrorKind::NotAllowed,
                            QString("'%1' is a queue; only topics have subscriptions.").arg(address.name));
            }
            for (const auto& [name, subscription] : topic->subscriptions()) {
                totals->second.add(subscription->description(), isRemoved(subscription->address()) ? 0 : 1);
            }
        }
        return totals->second;
    }

    const Catalog& m_catalog;
    qint64 m_topLevel;
    std::set<QString> m_listed;
    std::set<QString> m_removed;
    std::map<QString, TopicTotals> m_topics;
};

} // namespace

void checkPlan(const Catalog& catalog, std::span<const EntityDescription> plan, bool sayWhere,
               std::span<const Address> removals)
{
    Planner planner(catalog);
    for (const Address& address : removals) {
        planner.remove(address);
    }
    for (const EntityDescription& entity : plan) {
        try {
            planner.check(entity);
        } catch (const Error& error) {
            throw sayWhere ? error.within(describe(entity)) : error;
        }
    }
}

QStringList missingReferences(const Catalog& catalog, const EntityDescription& entity, const EntitySettings& previous)
{
    QStringList missing;
    const EntitySettings& settings = entity.settings;
    for (const auto forward : {&EntitySettings::forwardTo, &EntitySettings::forwardDeadLetteredMessagesTo}) {
        const Address target = Address::parse(settings.*forward);
        if (!target.name.isEmpty() && target != Address::parse(previous.*forward) && !catalog.find(target)) {
            missing << QString("The %1 forwards to '%2', which does not exist.").arg(describe(entity), target.name);
        }
    }
    const bool newCatchAll = settings.unmatchedMessages != previous.unmatchedMessages ||
                             settings.catchAllSubscription != previous.catchAllSubscription;
    if (settings.unmatchedMessages == UnmatchedPolicy::CatchAll && newCatchAll && catalog.find(entity.address) &&
        !catalog.find({entity.address.name, settings.catchAllSubscription})) {
        missing << QString("The %1 has no subscription '%2' to be its catch-all.")
                       .arg(describe(entity), settings.catchAllSubscription);
    }
    return missing;
}

} // namespace busbar::engine
