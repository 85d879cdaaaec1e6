#include "http/admin/admin_api.h"

#include "atom/entity_description.h"
#include "http/admin/answers.h"
#include "http/admin/entities.h"
#include "http/admin/rules.h"
#include "http/azure_error.h"

namespace busbar::http {

Api adminApi(engine::Engine& engine, const access::Access& access)
{
    using namespace admin;
    const auto route = [&engine](const QByteArray& method, const QString& pattern, auto answer) {
        return Route{method, pattern, [&engine, answer](Exchange& exchange) {
                         exchange.request().require(Right::Manage);
                         exchange.respond(answer(engine, exchange.request()));
                     }};
    };
    const auto getNamespace = [startedAt = wallTime()](engine::Engine&, const Request& request) {
        const QString name = namespaceName(request);
        return entryAnswer(200, request,
                           {.title = name,
                            .updated = startedAt,
                            .author = name,
                            .content = atom::namespaceDescription(name, startedAt)});
    };

    const auto put = std::bind_front(putEntity, std::cref(access));

    // The longest first, since a subscription or rule may itself be named `subscriptions` or `rules`.
    const QString entity = "{entity...}";
    const QString subscriptions = entity + "/subscriptions";
    const QString subscription = subscriptions + "/{subscription}";
    const QString rules = subscription + "/rules";
    const QString rule = rules + "/{rule}";
    return {Credentials::Token,
            azureRefusal,
            {
                route("GET", "$namespaceinfo", getNamespace),
                route("GET", "$resources/queues", listQueues),
                route("GET", "$resources/topics", listTopics),
                route("GET", rule, getRule),
                route("PUT", rule, putRule),
                route("DELETE", rule, deleteRule),
                route("GET", rules, listRules),
                route("GET", subscription, getEntity),
                route("PUT", subscription, put),
                route("DELETE", subscription, deleteEntity),
                route("GET", subscriptions, listSubscriptions),
                route("GET", entity, getEntity),
                route("PUT", entity, put),
                route("DELETE", entity, deleteEntity),
            }};
}

} // namespace busbar::http
