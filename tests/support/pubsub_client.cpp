#include "support/pubsub_client.h"

#include <QRandomGenerator>

namespace busbar::test {

PubSubClient::PubSubClient(const QString& connectionString, Version version)
    : HttpClient(*ConnectionString::parse(connectionString).port), m_version(version)
{
    const QString key = ConnectionString::parse(connectionString).key;
    defaultHeaders["Authorization"] = version == Version::V1 ? basicAuthorization(key) : "Bearer " + key.toUtf8();
}

HttpResponse PubSubClient::post(const QByteArray& operation, const Json& body, const Headers& headers)
{
    return request("POST", (m_version == Version::V1 ? "/api/" : "/v2/api/") + operation, printJson(body), headers);
}

HttpResponse PubSubClient::publish(const QByteArray& content, const Json& members)
{
    Json body{{"Content", content.toBase64().toStdString()}, {"Context", Json::object()}};
    body.update(members);
    return post("Publish", body);
}

HttpResponse PubSubClient::subscribe(const QByteArray& subscription, const QByteArray& query)
{
    const QByteArray target = "/api/Subscribe?timeoutMilliseconds=0&subscription=" + subscription + query;
    return m_version == Version::V1 ? get(target) : request("POST", "/v2" + target);
}

Json PubSubClient::receive(const QByteArray& subscription, const QByteArray& query)
{
    const HttpResponse response = subscribe(subscription, query);
    if (response.status >= 300) {
        throw Error(ErrorKind::Internal, "Subscribe failed: " + response.body);
    }
    return response.body.isEmpty() ? Json::array() : parseJson(response.body);
}

QByteArray basicAuthorization(const QString& key, const QString& user)
{
    return "Basic " + (user + ':' + key).toUtf8().toBase64();
}

QByteArray contentOf(const Json& message)
{
    return QByteArray::fromBase64(
        QByteArray::fromStdString(message.at(message.contains("content") ? "content" : "Content")));
}

QString errorCodeOf(const HttpResponse& response)
{
    return QString::number(response.status) + ' ' + fromJson<QString>(parseJson(response.body).at("error").at("code"));
}

QByteArray variedBytes(qsizetype size)
{
    std::vector<quint32> words(size / 4 + 1);
    QRandomGenerator(1).fillRange(words.data(), std::ssize(words));
    return {reinterpret_cast<const char*>(words.data()), size};
}

} // namespace busbar::test
