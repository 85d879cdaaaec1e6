#include "guarded_broker.h"

#include "model/json.h"

namespace busbar::test {
namespace {

host::Options guardedOptions()
{
    host::Options options = RunningBroker::defaults();
    options.key = guardedKey;
    return options;
}

EntityDescription withPolicies(EntityDescription entity)
{
    const auto policy = [&](const QString& name, Rights rights) {
        return AccessPolicy{name, rights, policyKey(name, entity.address.name)};
    };
    entity.accessPolicies = {policy("send", Right::Send), policy("listen", Right::Listen),
                             policy("manage", Right::Send | Right::Listen | Right::Manage)};
    return entity;
}

} // namespace

QString policyKey(const QString& policy, const QString& entity)
{
    return policy + "-key-of-" + entity;
}

GuardedBroker::GuardedBroker() : RunningBroker(guardedOptions())
{
    furnish();
}

void GuardedBroker::furnish()
{
    withEngine([](engine::Engine& engine) {
        for (const EntityInfo& entity : engine.entities()) {
            if (engine.find(entity.description.address)) {
                engine.remove(entity.description.address);
            }
        }
        engine.create(withPolicies({EntityKind::Queue, {"orders"}}));
        engine.create(withPolicies({EntityKind::Queue, {"chats"}, {.requiresSession = true}}));
        engine.create(withPolicies({EntityKind::Queue, {"other"}}));
        engine.create(withPolicies({EntityKind::Topic, {"news"}}));
        engine.create({EntityKind::Subscription, {"news", "all"}, {}, {{"any", SqlExpression{"1=1"}}}});
        for (const char* name : {"orders", "chats", "other", "news"}) {
            engine.send({name}, {encode({.sessionId = "s"})});
        }
    });
}

QByteArray GuardedBroker::state()
{
    return withEngine([](engine::Engine& engine) {
        Json entities = listToJson(engine.entities());
        std::ranges::for_each(entities, [](Json& entity) { entity.erase("accessedAt"); });
        return printJson(entities);
    });
}

HttpResponse GuardedBroker::call(const QByteArray& authorization, const QByteArray& method, const QByteArray& target,
                                 const QByteArray& body, HttpClient::Headers headers)
{
    HttpClient client(port());
    headers["Authorization"] = authorization;
    if (method != "HEAD") {
        return client.request(method, target, body, headers);
    }
    client.write(client.format(method, target, body, headers));
    return {client.readUntil("\r\n\r\n").split(' ').value(1).toInt()};
}

bool Credential::holds(Right right) const
{
    return reach >= Manage || (reach == Send && right == Right::Send) || (reach == Listen && right == Right::Listen);
}

std::vector<Credential> credentialsFor(const QString& entity)
{
    using namespace std::chrono_literals;
    const QString root = rootPolicyName.toString();
    const auto expired = [](const QString& policy, const QString& key) {
        return SasToken::sign("sb://localhost/", policy, key, wallTime() - 1s).toString().toUtf8();
    };
    std::vector<Credential> all{
        {"nothing"},
        {"words", Credential::Nothing, "let me in"},
        {"a token with its path taken out", Credential::Nothing, sasToken(guardedKey, "other").replace("other", "")},
        {"an expired token", Credential::Nothing, expired(root, guardedKey)},
        {"an expired token of the entity", Credential::Nothing, expired("manage", policyKey("manage", entity))},
        {"an expired Entra token", Credential::Nothing, entraToken(wallTime() - 1s)},
        {"a token for another entity", Credential::OtherPath, sasToken(guardedKey, "other")},
        {"an Entra token", Credential::Public, entraToken(wallTime() + 1h)},
    };
    for (const Credential& key : std::vector<Credential>{
             {"a wrong key", Credential::Nothing, {}, root, guardedKey + 'x'},
             {"an empty key", Credential::Nothing, {}, "manage", ""},
             {"another policy's key", Credential::Nothing, {}, "manage", policyKey("send", entity)},
             {"another entity's key", Credential::OtherEntity, {}, "manage", policyKey("manage", "other")},
             {"the Send key", Credential::Send, {}, "send", policyKey("send", entity)},
             {"the Listen key", Credential::Listen, {}, "listen", policyKey("listen", entity)},
             {"the Manage key", Credential::Manage, {}, "manage", policyKey("manage", entity)},
             {"the public key", Credential::Public, {}, root, emulatorKey.toString()},
             {"the secret key", Credential::Owner, {}, root, guardedKey},
         }) {
        all.push_back(key);
        all.push_back({"a token of " + key.name, key.reach, sasToken(key.key, {}, key.policy)});
    }
    return all;
}

} // namespace busbar::test
