#pragma once

#include "http/exchange.h"
#include "model/background.h"
#include "model/json.h"

#include <QThreadPool>

/// JSON in and out of an exchange. It is read and written on workers, so that a large body delays no other client.
namespace busbar::http::control {

Response jsonResponse(const Json& json, int status = 200);

QByteArray serverSentEvent(const QByteArray& name, const Json& data);

/// `make` runs on a worker and must own what it uses.
void respondWith(Exchange& exchange, std::function<Json()> make, int status = 200);

/// The same for JSON that holds what clients have written, where a key may have strayed.
void respondWithoutKeys(Exchange& exchange, const KeyMask& keys, std::function<Json()> make);

void respondDone(Exchange& exchange);

template <typename T>
void respondWithList(Exchange& exchange, const char* key, std::vector<T> items)
{
    respondWith(exchange, [key, items = std::move(items)] { return Json{{key, listToJson(items)}}; });
}

/// Runs `act` with the value of an asynchronous call, or fails the exchange with the Error of either.
template <typename T>
Reply<T> continueWith(Exchange& exchange, std::function<void(const T&)> act)
{
    return {&exchange, [&exchange, act = std::move(act)](const Result<T>& result) {
                exchange.attempt([&] { act(result.value()); });
            }};
}

/// Answers with the JSON form of an asynchronous call's value.
template <typename T>
Reply<T> jsonReply(Exchange& exchange)
{
    return continueWith<T>(exchange, [&](const T& value) { respondWith(exchange, [value] { return toJson(value); }); });
}

template <typename T>
Reply<std::vector<T>> listReply(Exchange& exchange, const char* key)
{
    return continueWith<std::vector<T>>(
        exchange, [&, key](const std::vector<T>& items) { respondWithList(exchange, key, items); });
}

// Query parameters. Both throw Error for a wrong one.
QString requiredParameter(const Request& request, QStringView name);
bool flagOf(const Request& request, QStringView name); ///< `true`, or else absent or `false`.

/// An empty body is an empty object.
Json parseBody(const QByteArray& body);

/// `read` runs on a worker and must own what it uses; `act` runs on this thread.
template <typename T>
void withBody(Exchange& exchange, std::function<T(const Json&)> read, std::function<void(const T&)> act)
{
    computeInBackground<T>(
        *QThreadPool::globalInstance(), &exchange,
        [body = exchange.request().body, read = std::move(read)] { return read(parseBody(body)); },
        continueWith<T>(exchange, std::move(act)));
}

/// Throws Error if the key is absent, so that a misspelt one cannot pass for an empty list.
void requireList(JsonFields& fields, const char* key);

/// Reads `{"key": [...]}`.
template <typename T>
std::function<std::vector<T>(const Json&)> listUnder(const char* key)
{
    return [key](const Json& body) {
        JsonFields fields(body);
        std::vector<T> items = fields.list<T>(key);
        fields.refuseOthers();
        requireList(fields, key);
        return items;
    };
}

/// The entity that the path names, once the caller is known to have that right on it.
Address permittedEntity(const Request& request, Right right);

/// An entity as the API reports it: its access policies have no keys.
Json publicJson(EntityInfo entity);
Json publicJson(const std::vector<EntityInfo>& entities);

} // namespace busbar::http::control
