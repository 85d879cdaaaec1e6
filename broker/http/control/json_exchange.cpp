#include "http/control/json_exchange.h"

namespace busbar::http::control {

Response jsonResponse(const Json& json, int status)
{
    return {status, "application/json", printJson(json) + '\n', {{"Cache-Control", "no-store"}}};
}

QByteArray serverSentEvent(const QByteArray& name, const Json& data)
{
    return "event: " + name + "\ndata: " + printJson(data) + "\n\n";
}

void respondWith(Exchange& exchange, std::function<Json()> make, int status)
{
    computeInBackground<Response>(
        *QThreadPool::globalInstance(), &exchange,
        [make = std::move(make), status] { return jsonResponse(make(), status); },
        exchange.reply<Response>(std::identity()));
}

void respondWithoutKeys(Exchange& exchange, const KeyMask& keys, std::function<Json()> make)
{
    const auto hide = [keys, make = std::move(make)] {
        Response response = jsonResponse(make());
        response.body = keys.hide(QString::fromUtf8(response.body)).toUtf8();
        return response;
    };
    computeInBackground<Response>(*QThreadPool::globalInstance(), &exchange, hide,
                                  exchange.reply<Response>(std::identity()));
}

void respondDone(Exchange& exchange)
{
    exchange.respond(jsonResponse(Json::object()));
}

QString requiredParameter(const Request& request, QStringView name)
{
    const std::optional<QString> value = request.parameter(name);
    if (!value) {
        throw Error(ErrorKind::InvalidArgument, QString("The query needs the parameter '%1'.").arg(name));
    }
    return *value;
}

bool flagOf(const Request& request, QStringView name)
{
    const QString value = request.parameter(name).value_or("false");
    if (value != "true" && value != "false") {
        throw Error(ErrorKind::InvalidArgument, QString("%1 must be true or false.").arg(name));
    }
    return value == "true";
}

Json parseBody(const QByteArray& body)
{
    return body.isEmpty() ? Json::object() : parseJson(body);
}

void requireList(JsonFields& fields, const char* key)
{
    if (!fields.find(key)) {
        throw Error(ErrorKind::InvalidArgument, QString("The body needs the list '%1'.").arg(key));
    }
}

Address permittedEntity(const Request& request, Right right)
{
    Address entity = request.entity();
    request.grant.require(entity.path(), right);
    return entity;
}

Json publicJson(EntityInfo entity)
{
    for (AccessPolicy& policy : entity.description.accessPolicies) {
        policy = {policy.name, policy.rights};
    }
    return toJson(entity);
}

Json publicJson(const std::vector<EntityInfo>& entities)
{
    Json list = Json::array();
    for (const EntityInfo& entity : entities) {
        list.push_back(publicJson(entity));
    }
    return list;
}

} // namespace busbar::http::control
