#include "http/admin/entities.h"

#include "atom/entity_description.h"
#include "engine/engine.h"
#include "http/admin/answers.h"
#include "http/forwards.h"
#include "model/settings.h"

namespace busbar::http::admin {
namespace {

constexpr qint64 partitionCount = 16;
constexpr qint64 largestPartitionMegabytes = 5120;

bool knowsMessageSize(const Request& request)
{
    return apiVersion(request) >= "2021-05";
}

/// Azure reports forwards as URLs, and a partitioned entity's size as that of all its partitions.
EntitySettings asReported(EntitySettings settings, const Request& request)
{
    for (QString* target : {&settings.forwardTo, &settings.forwardDeadLetteredMessagesTo}) {
        if (!target->isEmpty() && !target->contains("://")) {
            *target = "sb://" + QUrl(request.origin).authority() + '/' + *target;
        }
    }
    if (settings.enablePartitioning && settings.maxSizeInMegabytes <= largestPartitionMegabytes) {
        settings.maxSizeInMegabytes *= partitionCount;
    }
    return settings;
}

atom::FilterCounts countFilters(const engine::Engine& engine, const EntityInfo& topic)
{
    atom::FilterCounts counts;
    for (const EntityInfo& subscription :
         engine.list(EntityKind::Subscription, topic.description.address, 0, topic.counts.subscriptions)) {
        for (const Rule& rule : subscription.description.rules) {
            ++(std::holds_alternative<SqlExpression>(rule.filter) ? counts.sql : counts.correlation);
        }
    }
    return counts;
}

atom::Entry entityEntry(const engine::Engine& engine, const Request& request, EntityInfo info)
{
    EntityDescription& entity = info.description;
    entity.settings = asReported(entity.settings, request);
    atom::Detail detail{.activity = request.method == "GET", .since2021 = knowsMessageSize(request)};
    if (entity.kind == EntityKind::Topic && detail.activity && apiVersion(request) >= "2024-05") {
        detail.filterCounts = countFilters(engine, info);
    }

    const bool isSubscription = entity.address.isSubscription();
    return {.title = isSubscription ? entity.address.subscription : entity.address.name,
            .published = info.createdAt,
            .updated = info.updatedAt,
            .author = isSubscription ? QString() : namespaceName(request),
            .content = atom::entityDescription(info, detail)};
}

Response listEntities(const engine::Engine& engine, const Request& request, EntityKind kind, const QString& title)
{
    const Page page(request);
    std::vector<atom::Entry> entries;
    for (EntityInfo& info : engine.list(kind, request.entity(), page.skip, page.top + 1)) {
        entries.push_back(entityEntry(engine, request, std::move(info)));
    }
    return feedAnswer(request, title, std::move(entries));
}

EntityDescription sentEntity(const Request& request)
{
    EntityDescription entity = atom::readEntity(atom::contentOf(atom::parseXml(request.body)));
    entity.address = addressOf(request);
    if (entity.address.isSubscription() != (entity.kind == EntityKind::Subscription)) {
        throw Error(ErrorKind::InvalidArgument, QString("The body describes a %1, but '%2' is not the path of one.")
                                                    .arg(kindName(entity.kind), request.path));
    }
    for (AccessPolicy& policy : entity.accessPolicies) {
        for (QString* key : {&policy.primaryKey, &policy.secondaryKey}) {
            if (key->isEmpty()) {
                *key = randomKey();
            }
        }
    }
    return entity;
}

/// An update carries the whole description as Azure knows it. What Azure does not know stays, as do the rules.
EntityDescription updated(EntityDescription stored, const EntityDescription& sent, const Request& request)
{
    if (sent.kind != stored.kind) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("The body describes a %1, but this is the %2.").arg(kindName(sent.kind), describe(stored)));
    }
    EntitySettings wanted = sent.settings;
    if (!knowsMessageSize(request)) {
        wanted.maxMessageSizeInKilobytes = stored.settings.maxMessageSizeInKilobytes;
    }
    const EntitySettings reported = asReported(stored.settings, request);
    for (const Setting& setting : settingsOf(stored.kind)) {
        if (setting.trait != Setting::BusbarOnly && setting.differs(wanted, reported)) {
            std::visit([&](auto member) { stored.settings.*member = wanted.*member; }, setting.member);
        }
    }
    stored.accessPolicies = sent.accessPolicies;
    return stored;
}

} // namespace

Response listQueues(engine::Engine& engine, const Request& request)
{
    return listEntities(engine, request, EntityKind::Queue, "Queues");
}

Response listTopics(engine::Engine& engine, const Request& request)
{
    return listEntities(engine, request, EntityKind::Topic, "Topics");
}

Response listSubscriptions(engine::Engine& engine, const Request& request)
{
    return engine.find(addressOf(request)) ? listEntities(engine, request, EntityKind::Subscription, "Subscriptions")
                                           : nothingThereAnswer();
}

Response getEntity(engine::Engine& engine, const Request& request)
{
    const Address address = addressOf(request);
    return engine.find(address.topic()) ? entryAnswer(200, request, entityEntry(engine, request, engine.info(address)))
                                        : nothingThereAnswer();
}

Response putEntity(const access::Access& access, engine::Engine& engine, const Request& request)
{
    const EntityDescription sent = sentEntity(request);
    if (!isUpdate(request)) {
        requireForwardRights(access, request, {}, sent.settings);
        return entryAnswer(201, request, entityEntry(engine, request, engine.create(sent)));
    }
    const EntityDescription stored = engine.info(sent.address).description;
    requireForwardRights(access, request, stored.settings, sent.settings);
    return entryAnswer(200, request, entityEntry(engine, request, engine.update(updated(stored, sent, request))));
}

Response deleteEntity(engine::Engine& engine, const Request& request)
{
    engine.remove(addressOf(request));
    return {};
}

} // namespace busbar::http::admin
