#include "engine/engine.h"
#include "http/control/json_exchange.h"
#include "http/control/routes.h"
#include "http/forwards.h"

namespace busbar::http::control {
namespace {

using engine::Engine;

/// Room for a topology with ten thousand entities, or a subscription's two thousand rules.
qint64 descriptionLimit(const Request& request)
{
    request.grant.require(request.entity().path(), Right::Manage);
    return 64 * 1024 * 1024;
}

void respondWithEntity(Exchange& exchange, const EntityInfo& entity, int status = 200)
{
    respondWith(exchange, [entity] { return publicJson(entity); }, status);
}

std::vector<AccessPolicy> withKeys(std::vector<AccessPolicy> policies, const std::vector<AccessPolicy>& before)
{
    for (AccessPolicy& policy : policies) {
        const auto old = std::ranges::find(before, policy.name, &AccessPolicy::name);
        for (const auto key : {&AccessPolicy::primaryKey, &AccessPolicy::secondaryKey}) {
            if ((policy.*key).isEmpty()) {
                policy.*key = old == before.end() ? randomKey() : (*old).*key;
            }
        }
    }
    return policies;
}

void listEntities(Engine& engine, Exchange& exchange)
{
    exchange.request().grant.require({}, Right::Manage);
    respondWith(exchange, [entities = engine.entities()] { return Json{{"entities", publicJson(entities)}}; });
}

void getEntity(Engine& engine, Exchange& exchange)
{
    respondWithEntity(exchange, engine.info(permittedEntity(exchange.request(), Right::Manage)));
}

void createEntity(Engine& engine, Exchange& exchange)
{
    exchange.request().grant.require({}, Right::Manage);
    withBody<EntityDescription>(exchange, fromJson<EntityDescription>, [&](EntityDescription entity) {
        entity.accessPolicies = withKeys(entity.accessPolicies, {});
        respondWithEntity(exchange, engine.create(std::move(entity)), 201);
    });
}

void deleteEntity(Engine& engine, Exchange& exchange)
{
    engine.remove(permittedEntity(exchange.request(), Right::Manage));
    respondDone(exchange);
}

struct TopologyChange {
    Topology wanted;
    std::vector<Address> unwanted;
    QStringList unwantedFlows;
};

TopologyChange readTopologyChange(const Json& body)
{
    JsonFields fields(body);
    TopologyChange change{{fields.list<EntityDescription>("entities")}, fields.list<Address>("remove")};
    if (const Json* flows = fields.find("flows")) {
        requireArray(*flows);
        for (const Json& flow : *flows) {
            change.wanted.flows.push_back(printJson(flow));
        }
    }
    std::ranges::move(fields.list<QString>("removeFlows"), std::back_inserter(change.unwantedFlows));
    fields.refuseOthers();
    requireList(fields, "entities");
    return change;
}

/// One turn of the event loop, and so one commit.
void applyTopology(Engine& engine, const HostFacts& host, Exchange& exchange)
{
    exchange.request().grant.require({}, Right::Manage);
    withBody<TopologyChange>(exchange, readTopologyChange, [&](const TopologyChange& change) {
        std::function<void(ApplyReport&)> applyFlows;
        if (!change.wanted.flows.empty() || !change.unwantedFlows.isEmpty()) {
            exchange.request().grant.requireOwner();
            applyFlows = host.prepareFlows(change.wanted, change.unwantedFlows);
        }
        ApplyReport report = engine.apply(change.wanted, change.unwanted);
        if (applyFlows) {
            applyFlows(report);
        }
        jsonReply<ApplyReport>(exchange)(std::move(report));
    });
}

/// Replaces one part of an entity of the given kinds with what the body holds.
template <typename Part>
void editEntity(Engine& engine, Exchange& exchange, EntityKinds kinds, std::function<Part(const Json&)> read,
                const std::function<void(EntityDescription&, const Part&)>& edit)
{
    const Address address = permittedEntity(exchange.request(), Right::Manage);
    if (address.subQueue != SubQueue::Main) {
        throw Error(ErrorKind::InvalidArgument, "A dead-letter queue cannot be edited by itself.");
    }
    withBody<Part>(exchange, std::move(read), [&engine, &exchange, address, kinds, edit](const Part& part) {
        EntityDescription entity = engine.info(address).description;
        if (!kinds.testFlag(entity.kind)) {
            const QString partName = exchange.request().path.section('/', 1, 1);
            throw Error(ErrorKind::InvalidArgument, QString("The %1 cannot have %2.").arg(describe(entity), partName));
        }
        edit(entity, part);
        respondWithEntity(exchange, engine.update(std::move(entity)));
    });
}

void putSettings(Engine& engine, const access::Access& access, Exchange& exchange)
{
    editEntity<Json>(engine, exchange, EntityKind::Queue | EntityKind::Topic | EntityKind::Subscription,
                     std::identity(), [&](EntityDescription& entity, const Json& body) {
                         const EntitySettings settings = settingsFromJson(entity.kind, body);
                         requireForwardRights(access, exchange.request(), entity.settings, settings);
                         entity.settings = settings;
                     });
}

void putRules(Engine& engine, Exchange& exchange)
{
    editEntity<std::vector<Rule>>(engine, exchange, EntityKind::Subscription, listUnder<Rule>("rules"),
                                  [](EntityDescription& entity, const auto& rules) { entity.rules = rules; });
}

void putRuleTests(Engine& engine, Exchange& exchange)
{
    editEntity<std::vector<RuleTest>>(engine, exchange, EntityKind::Topic, listUnder<RuleTest>("ruleTests"),
                                      [](EntityDescription& entity, const auto& tests) { entity.ruleTests = tests; });
}

void putPolicies(Engine& engine, Exchange& exchange)
{
    editEntity<std::vector<AccessPolicy>>(engine, exchange, EntityKind::Queue | EntityKind::Topic,
                                          listUnder<AccessPolicy>("accessPolicies"),
                                          [](EntityDescription& entity, const auto& policies) {
                                              entity.accessPolicies = withKeys(policies, entity.accessPolicies);
                                          });
}

void getPolicies(Engine& engine, Exchange& exchange)
{
    const EntityInfo entity = engine.info(permittedEntity(exchange.request(), Right::Manage));
    exchange.respond(jsonResponse({{"accessPolicies", listToJson(entity.description.accessPolicies)}}));
}

} // namespace

std::vector<Route> entityRoutes(Engine& engine, const access::Access& access, const HostFacts& host)
{
    const auto on = [&](void (*handle)(Engine&, Exchange&)) { return std::bind_front(handle, std::ref(engine)); };
    return {
        {"GET", "entities", on(listEntities)},
        {"POST", "entities", on(createEntity), descriptionLimit},
        {"GET", "entities/{entity...}", on(getEntity)},
        {"DELETE", "entities/{entity...}", on(deleteEntity)},
        {"POST", "apply", std::bind_front(applyTopology, std::ref(engine), host), descriptionLimit},
        {"PUT", "settings/{entity...}", std::bind_front(putSettings, std::ref(engine), std::cref(access))},
        {"PUT", "rules/{entity...}", on(putRules), descriptionLimit},
        {"PUT", "rule-tests/{entity...}", on(putRuleTests), descriptionLimit},
        {"GET", "access-policies/{entity...}", on(getPolicies)},
        {"PUT", "access-policies/{entity...}", on(putPolicies)},
    };
}

} // namespace busbar::http::control
