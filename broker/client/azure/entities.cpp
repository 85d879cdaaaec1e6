#include "client/azure/entities.h"

#include "atom/entity_description.h"
#include "atom/responses.h"
#include "atom/rule_description.h"
#include "client/azure/wire/links.h"
#include "rules/router.h"

namespace busbar::client::azure {
namespace {

constexpr std::array forwards{&EntitySettings::forwardTo, &EntitySettings::forwardDeadLetteredMessagesTo};

/// A partitioned Standard entity reports 16 times the size that was set.
qint64 sizeAsSet(const EntitySettings& settings)
{
    const qint64 size = settings.maxSizeInMegabytes;
    return settings.enablePartitioning && size % (16 * 1024) == 0 ? size / 16 : size;
}

EntityInfo asShown(EntityInfo info)
{
    EntitySettings& settings = info.description.settings;
    for (const auto forward : forwards) {
        settings.*forward = resourcePath(settings.*forward);
    }
    settings.maxSizeInMegabytes = sizeAsSet(settings);
    for (AccessPolicy& policy : info.description.accessPolicies) {
        policy.primaryKey.clear();
        policy.secondaryKey.clear();
    }
    return info;
}

template <typename Named>
const Named* findNamed(const std::vector<Named>& items, const QString& name)
{
    const auto found = std::ranges::find_if(
        items, [&](const Named& item) { return item.name.compare(name, Qt::CaseInsensitive) == 0; });
    return found == items.end() ? nullptr : &*found;
}

QString rulePath(const Address& subscription, const QString& name)
{
    return linkPath(subscription) + "/Rules/" + name;
}

} // namespace

void validateForAzure(const EntityDescription& entity)
{
    validate(entity);
    std::ranges::for_each(entity.rules, rules::validate);
    if (entity.settings.unmatchedMessages != UnmatchedPolicy::Drop) {
        throw Error(ErrorKind::NotImplemented, "A remote topic always drops unmatched messages. Give its catch-all "
                                               "subscription the generated rule instead.");
    }
}

Task<QString> Entities::probe()
{
    if (const Address only = Address::parse(m_route.target().connection.entityPath); !only.name.isEmpty()) {
        co_await reported(only);
        co_return QString();
    }
    const atom::Element entry = co_await m_atom.get("$namespaceinfo");
    co_return atom::readTier(entry);
}

Task<std::vector<EntityInfo>> Entities::outline()
{
    if (const QString only = m_route.target().connection.entityPath; !only.isEmpty()) {
        const QString name = Address::parse(only).name;
        co_return co_await outlineOf(name);
    }
    std::map<QString, std::vector<EntityInfo>> families;
    const QStringList lists{"$Resources/queues", "$Resources/topics"};
    for (const QString& list : lists) {
        const std::vector<EntityInfo> found = co_await listed(list, QString());
        for (const EntityInfo& info : found) {
            families[info.description.address.key()] = {info};
        }
    }
    co_await forEach(families, [this](auto& family) { return addSubscriptions(family.second); });

    std::vector<EntityInfo> entities;
    for (auto& [key, family] : families) {
        std::ranges::move(family, std::back_inserter(entities));
    }
    co_return entities;
}

Task<std::vector<EntityInfo>> Entities::outlineOf(QString queueOrTopic)
{
    const Address address{queueOrTopic};
    const Result<EntityInfo> info = co_await attempt(reported(address));
    std::vector<EntityInfo> family;
    if (info.ok() || info.error().kind() != ErrorKind::EntityNotFound) {
        family.push_back(asShown(info.value()));
        co_await addSubscriptions(family);
    }
    co_return family;
}

Task<> Entities::addRules(EntityInfo& entity)
{
    if (entity.description.kind != EntityKind::Subscription) {
        co_return;
    }
    const Result<std::vector<Rule>> found = co_await attempt(rulesOf(entity.description.address));
    if (found.ok() || found.error().kind() != ErrorKind::EntityNotFound) { // Else it has just been deleted.
        entity.description.rules = found.value();
    }
}

Task<std::vector<EntityInfo>> Entities::all()
{
    std::vector<EntityInfo> entities = co_await outline();
    co_await forEach(entities, [this](EntityInfo& entity) { return addRules(entity); });
    co_return entities;
}

Task<std::vector<EntityInfo>> Entities::family(QString queueOrTopic)
{
    std::vector<EntityInfo> entities = co_await outlineOf(queueOrTopic);
    co_await forEach(entities, [this](EntityInfo& entity) { return addRules(entity); });
    co_return entities;
}

Task<EntityInfo> Entities::one(Address address)
{
    EntityInfo info = co_await reported(address);
    co_await addRules(info);
    co_return asShown(info);
}

Task<std::vector<AccessPolicy>> Entities::accessPolicies(Address address)
{
    const EntityInfo info = co_await reported(address);
    co_return info.description.accessPolicies;
}

Task<> Entities::create(EntityDescription entity)
{
    validateForAzure(entity);
    const QString path = linkPath(entity.address);
    if (entity.kind != EntityKind::Subscription) {
        co_await m_atom.create(path, requestFor(entity));
        co_return;
    }
    // Without a first rule it would take every message until its own were in place.
    const Rule first = entity.rules.empty() ? Rule{"$Default", SqlExpression{"1=0"}} : entity.rules.front();
    co_await m_atom.create(path, requestFor(entity, &first));
    if (entity.rules.size() != 1) {
        co_await setRules(entity.address, entity.rules);
    }
}

Task<> Entities::updateSettings(Address address, EntityKind kind, EntitySettings settings)
{
    const EntityInfo info = co_await reported(address);
    EntityDescription entity = info.description;
    if (entity.kind != kind) {
        throw Error(ErrorKind::InvalidArgument, QString("The %1 is not a %2.").arg(describe(entity), kindName(kind)));
    }
    if (settings.maxSizeInMegabytes == sizeAsSet(entity.settings)) {
        settings.maxSizeInMegabytes = entity.settings.maxSizeInMegabytes;
    }
    entity.settings = settings;
    validateForAzure(entity);
    co_await m_atom.update(linkPath(address), requestFor(entity));
}

Task<> Entities::setAccessPolicies(Address address, std::vector<AccessPolicy> policies)
{
    const EntityInfo info = co_await reported(address);
    EntityDescription entity = info.description;
    for (AccessPolicy& policy : policies) {
        const AccessPolicy* old = findNamed(entity.accessPolicies, policy.name);
        for (const auto key : {&AccessPolicy::primaryKey, &AccessPolicy::secondaryKey}) {
            if ((policy.*key).isEmpty()) {
                policy.*key = old ? old->*key : randomKey();
            }
        }
    }
    entity.accessPolicies = policies;
    validateForAzure(entity);
    co_await m_atom.update(linkPath(address), requestFor(entity));
}

Task<> Entities::remove(Address address)
{
    co_await reported(address); // Shows that the path names an entity, and nothing else that can be deleted.
    co_await m_atom.remove(linkPath(address));
}

Task<> Entities::setRules(Address subscription, std::vector<Rule> rules)
{
    if (!subscription.isSubscription()) {
        throw Error(ErrorKind::InvalidArgument, QString("'%1' cannot have rules.").arg(subscription.name));
    }
    validateForAzure({EntityKind::Subscription, subscription, {}, rules});
    const std::vector<Rule> present = co_await rulesOf(subscription);
    std::map<QString, const Rule*> leftOver;
    for (const Rule& rule : present) {
        leftOver[rule.name.toLower()] = &rule;
    }
    for (const Rule& rule : rules) {
        const auto old = leftOver.extract(rule.name.toLower());
        if (!old) {
            co_await m_atom.create(rulePath(subscription, rule.name), atom::ruleRequest(rule));
        } else if (old.mapped()->filter != rule.filter || old.mapped()->action != rule.action) {
            co_await m_atom.update(rulePath(subscription, rule.name), atom::ruleRequest(rule));
        }
    }
    for (const auto& entry : leftOver) {
        co_await m_atom.remove(rulePath(subscription, entry.second->name));
    }
}

Task<EntityInfo> Entities::reported(Address address)
{
    const atom::Element entry = co_await m_atom.get(linkPath(address.entity()));
    co_return atom::readEntityEntry(entry, address.isSubscription() ? address.name : QString());
}

Task<std::vector<EntityInfo>> Entities::listed(QString path, QString topic)
{
    std::vector<EntityInfo> entities;
    const auto take = [&](const atom::Element& entry) {
        entities.push_back(asShown(atom::readEntityEntry(entry, topic)));
    };
    co_await m_atom.list(path, take);
    co_return entities;
}

Task<> Entities::addSubscriptions(std::vector<EntityInfo>& family)
{
    if (family.front().description.kind != EntityKind::Topic) {
        co_return;
    }
    const QString topic = family.front().description.address.name;
    const QString path = topic + "/Subscriptions";
    const Result<std::vector<EntityInfo>> found = co_await attempt(listed(path, topic));
    if (found.ok() || found.error().kind() != ErrorKind::EntityNotFound) { // Else it has just been deleted.
        family.insert(family.end(), found.value().begin(), found.value().end());
        std::ranges::sort(family, {}, [](const EntityInfo& info) { return info.description.address.key(); });
    }
}

Task<std::vector<Rule>> Entities::rulesOf(Address subscription)
{
    const QString path = linkPath(subscription) + "/Rules";
    std::vector<Rule> rules;
    const auto take = [&](const atom::Element& entry) { rules.push_back(atom::readRuleEntry(entry)); };
    co_await m_atom.list(path, take);
    co_return rules;
}

/// Azure wants a forward as a URL in its own namespace, whichever one the description came from.
atom::Element Entities::requestFor(EntityDescription entity, const Rule* firstRule) const
{
    for (const auto forward : forwards) {
        if (QString& target = entity.settings.*forward; !target.isEmpty()) {
            target = m_route.target().connection.endpoint().toString(QUrl::RemovePort) + '/' + resourcePath(target);
        }
    }
    return atom::entityRequest(entity, firstRule);
}

} // namespace busbar::client::azure
