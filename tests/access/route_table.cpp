#include "route_table.h"

#include "http/admin_client.h"

#include <QRegularExpression>

namespace busbar::test {
namespace {

using enum RouteRow::Need;

std::vector<RouteRow> openRows()
{
    return {
        {"GET health", Nothing},
        {"HEAD health", Nothing},
        {"GET _busbar/openapi.json", Nothing},
        {"GET swagger/docs/v1", Nothing},
        {"* swagger/docs/v1", Nothing, 405},
        {"* blobs/{container}/{name...}", Nothing, 405},
    };
}

std::vector<RouteRow> azureRows()
{
    const auto onTopic = [](const QByteArray& route, int status = 200, const QByteArray& body = {}) {
        return RouteRow{route, Manage, status, body, {}, "news"};
    };
    return {
        {"POST {entity...}/messages", Send, 201},
        {"POST {entity...}/messages/head", Listen, 201},
        {"DELETE {entity...}/messages/head", Listen},
        {"DELETE {entity...}/messages/{id}/{lockToken:uuid}", Listen, 404},
        {"PUT {entity...}/messages/{id}/{lockToken:uuid}", Listen, 404},
        {"POST {entity...}/messages/{id}/{lockToken:uuid}", Listen, 404},

        {"GET $namespaceinfo", Namespace},
        {"GET $resources/queues", Namespace},
        {"GET $resources/topics", Namespace},
        {"GET {entity...}", Manage},
        {"PUT {entity...}", Manage, 200, AdminClient::entry("Queue", "<MaxDeliveryCount>2</MaxDeliveryCount>")},
        {"DELETE {entity...}", Manage},
        onTopic("GET {entity...}/subscriptions"),
        onTopic("GET {entity...}/subscriptions/{subscription}"),
        onTopic("PUT {entity...}/subscriptions/{subscription}", 200,
                AdminClient::entry("Subscription", "<MaxDeliveryCount>2</MaxDeliveryCount>")),
        onTopic("DELETE {entity...}/subscriptions/{subscription}"),
        onTopic("GET {entity...}/subscriptions/{subscription}/rules"),
        onTopic("GET {entity...}/subscriptions/{subscription}/rules/{rule}"),
        onTopic("PUT {entity...}/subscriptions/{subscription}/rules/{rule}", 200,
                AdminClient::entry("Rule", "<Filter i:type='SqlFilter'><SqlExpression>a=1</SqlExpression></Filter>")),
        onTopic("DELETE {entity...}/subscriptions/{subscription}/rules/{rule}"),
    };
}

std::vector<RouteRow> entityControlRows()
{
    const QByteArray deleteActive = "{'selection':{'states':['active']},'action':{'kind':'delete'}}";
    return {
        {"GET _busbar/entities/{entity...}", Manage},
        {"DELETE _busbar/entities/{entity...}", Manage},
        {"PUT _busbar/settings/{entity...}", Manage, 200, "{'maxDeliveryCount':2}"},
        {"PUT _busbar/rules/{entity...}", Manage, 200, "{'rules':[]}", {}, "news/subscriptions/all"},
        {"PUT _busbar/rule-tests/{entity...}", Manage, 200, "{'ruleTests':[]}", {}, "news"},
        {"GET _busbar/access-policies/{entity...}", Manage},
        {"PUT _busbar/access-policies/{entity...}", Manage, 200, "{'accessPolicies':[]}"},

        {"POST _busbar/send/{entity...}", Send, 200, "{'messages':[{}]}"},
        {"GET _busbar/peek/{entity...}", Listen},
        {"POST _busbar/receive/{entity...}", Listen},
        {"POST _busbar/complete/{entity...}", Listen, 200, "{'lockTokens':[]}"},
        {"POST _busbar/release/{entity...}", Listen, 200, "{'lockTokens':[]}"},
        {"GET _busbar/traffic/{entity...}", Listen, 200, {}, {}, "news"},
        {"POST _busbar/browse/{entity...}", Listen},
        {"POST _busbar/search/{entity...}", Listen},
        {"POST _busbar/act/{entity...}", Listen, 200, deleteActive},
        {"POST _busbar/purge/{entity...}", Listen},
        {"POST _busbar/resubmit/{entity...}", Manage, 200, "{'all':true}"},
        {"POST _busbar/restore/{entity...}", Manage, 200, "{'messages':[]}"},
        {"GET _busbar/dead-letter-groups/{entity...}", Listen},

        {"GET _busbar/sessions/{entity...}", Listen, 200, {}, {}, "chats"},
        {"GET _busbar/session/{entity...}", Listen, 200, {}, "?id=s", "chats"},
        {"DELETE _busbar/session-lock/{entity...}", Manage, 400, {}, "?id=s", "chats"},
        {"PUT _busbar/session-state/{entity...}", Manage, 200, "{'state':'x'}", "?id=s", "chats"},
        {"DELETE _busbar/session-state/{entity...}", Manage, 200, {}, "?id=s", "chats"},
    };
}

std::vector<RouteRow> brokerControlRows()
{
    return {
        {"GET _busbar/info", RootPolicy},
        {"GET _busbar/clock", RootPolicy},
        {"GET _busbar/routes", RootPolicy},
        {"* _busbar/{rest...}", RootPolicy, 404},

        {"GET _busbar/entities", Namespace},
        {"POST _busbar/entities", Namespace, 201, "{'kind':'queue','path':'new'}"},
        {"POST _busbar/apply", Namespace, 200, "{'entities':[],'remove':['orders']}"},
        {"GET _busbar/events", Namespace},
        {"GET _busbar/trace", Namespace, 200, {}, "?id=1"},
        {"GET _busbar/journey", Namespace, 404, {}, "?id=999999"},
        {"GET _busbar/activity", Namespace},
        {"GET _busbar/clients", Namespace},
        {"GET _busbar/requests", Namespace},
        {"POST _busbar/clock/advance", Namespace, 200, "{'by':'1 s'}"},
        {"POST _busbar/clock/preview", Namespace, 200, "{'by':'1 s'}"},
        {"POST _busbar/clock/pause", Namespace},
        {"POST _busbar/clock/resume", Namespace},
        {"GET _busbar/faults", Namespace},
        {"POST _busbar/faults", Namespace, 201, "{'kind':'serverBusy'}"},
        {"DELETE _busbar/faults", Namespace},
        {"DELETE _busbar/faults/{id}", Namespace, 404},
        {"POST _busbar/reset", Namespace},

        {"GET _busbar/keys", Owner},
        {"POST _busbar/keys/regenerate", Owner, 200, "{'key':'secondary'}"},
    };
}

std::vector<RouteRow> integrationRows()
{
    const QByteArray publication = "{'Content':'eA==','Context':{}}";
    return {
        {"GET _busbar/flows", Owner},
        {"POST _busbar/flows", Owner, 409, tableFlow},
        {"PUT _busbar/flows", Owner, 200, tableFlow},
        {"GET _busbar/flow-events", Owner},
        {"GET _busbar/flows/{name}", Owner},
        {"DELETE _busbar/flows/{name}", Owner},
        {"POST _busbar/flows/{name}/enable", Owner},
        {"POST _busbar/flows/{name}/disable", Owner},
        {"POST _busbar/flows/{name}/poll", Owner, 400},
        {"POST _busbar/flows/{name}/regenerate-key", Owner},
        {"GET _busbar/flows/{name}/runs", Owner},
        {"DELETE _busbar/flows/{name}/runs", Owner},
        {"GET _busbar/flows/{name}/runs/{run}", Owner, 404},
        {"POST _busbar/flows/{name}/runs/{run}/cancel", Owner, 404},
        {"POST _busbar/flows/{name}/runs/{run}/resubmit", Owner, 404},

        {"PUT blobs/{container}/{name...}", Namespace, 201, "content"},
        {"POST blobs/{container}/{name...}", Namespace},
        {"GET _busbar/blob", Namespace, 404, {}, "?path=inbox/a"},

        {"GET _busbar/pubsub", Owner},
        {"PUT _busbar/pubsub/settings", Owner, 200, "{}"},
        {"POST api/Publish", BasicKey, 404, publication},
        {"GET api/Subscribe", BasicKey, 202, {}, "?subscription=a&timeout=0"},
        {"POST api/Acknowledge", BasicKey, 400, "{}"},
        {"* api/Publish", BasicKey, 405},
        {"* api/Subscribe", BasicKey, 405},
        {"* api/Acknowledge", BasicKey, 405},
        {"* {path...}", BasicKey, 404},
        {"POST v2/api/Publish", BearerKey, 200, publication},
        {"POST v2/api/Subscribe", BearerKey, 200, "{'Subscription':'a','TimeoutMilliseconds':0}"},
        {"POST v2/api/Acknowledge", BearerKey, 400, "{}"},
        {"* v2/api/Publish", BearerKey, 405},
        {"* v2/api/Subscribe", BearerKey, 405},
        {"* v2/api/Acknowledge", BearerKey, 405},
        {"* v2/{path...}", BearerKey, 404},
    };
}

} // namespace

QByteArray RouteRow::method() const
{
    return route.split(' ').first().replace("*", "PATCH");
}

QByteArray RouteRow::target() const
{
    QString path = route.split(' ').last();
    path.replace("{entity...}", entity).replace("{subscription}", "all").replace("{rule}", "any");
    path.replace("{name}", "f").replace("{lockToken:uuid}", "12345678-1234-1234-1234-123456789abc");
    return '/' + path.replace(QRegularExpression("\\{.*?\\}"), "1").toUtf8() + query;
}

std::vector<RouteRow> routeTable()
{
    std::vector<RouteRow> all;
    for (const auto& rows : {openRows(), azureRows(), entityControlRows(), brokerControlRows(), integrationRows()}) {
        all.insert(all.end(), rows.begin(), rows.end());
    }
    return all;
}

} // namespace busbar::test
