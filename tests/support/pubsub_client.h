#pragma once

#include "model/json.h"
#include "support/http_client.h"

namespace busbar::test {

/// A caller of PubSub V1 or V2, with the key of a connection string.
class PubSubClient : public HttpClient {
public:
    enum class Version { V1, V2 };

    explicit PubSubClient(const QString& connectionString, Version version = Version::V1);

    HttpResponse post(const QByteArray& operation, const Json& body, const Headers& headers = {});

    /// `members` are added to Content and an empty Context.
    HttpResponse publish(const QByteArray& content, const Json& members = Json::object());

    /// Does not wait. `query` is further parameters: `&batchSize=2`.
    HttpResponse subscribe(const QByteArray& subscription, const QByteArray& query = {});

    /// The messages of subscribe(). Throws Error if it fails.
    Json receive(const QByteArray& subscription, const QByteArray& query = {});

private:
    Version m_version;
};

QByteArray basicAuthorization(const QString& key, const QString& user = "Invictus");
QByteArray contentOf(const Json& message); ///< Of either version, decoded.
QString errorCodeOf(const HttpResponse& response);

/// The same for each size, and unlike at every offset.
QByteArray variedBytes(qsizetype size);

} // namespace busbar::test
