#pragma once

#include "model/json.h"

namespace busbar {

/// What stands in for a key, token or signature.
inline constexpr QStringView maskedSecret = u"REDACTED";

/// One HTTP request that the broker is done with. It holds no secret.
struct HttpRecord {
    struct Header {
        QString name;
        QString value;
        bool operator==(const Header&) const = default;
    };

    qint64 id = 0; ///< Counts from 1 in each run, in the order that requests end.
    Time time{};   ///< When it came, on the wall clock.
    Duration duration{};
    QString peer; ///< `127.0.0.1:50312`
    QString method;
    QString origin; ///< `http://localhost:5672`
    QString target; ///< The path and query, as they were sent.
    std::vector<Header> headers;
    qint64 bodySize = 0;
    std::optional<QString> body; ///< Only if it is text of up to 16 KB.
    int status = 0;              ///< 0 if the connection ended without an answer.
    qint64 responseSize = 0;
    QString error; ///< The start of the answer's body, if the status is 400 or more.

    bool operator==(const HttpRecord&) const = default;
};

Json toJson(const HttpRecord& record);
template <>
HttpRecord fromJson<HttpRecord>(const Json& json);

/// A command for a POSIX shell that repeats the request, once its secrets are filled in. A body that was not kept is
/// read from the file `body`.
QString curlCommand(const HttpRecord& record);

/// One word for a POSIX shell, whatever the text holds.
QString shellQuoted(const QString& text);

/// Masks what looks like a secret in a URL, a connection string, JSON or XML: `sig=...`, `SharedAccessKey=...`,
/// `"password": "..."`, `<PrimaryKey>...`.
QString withoutSecrets(QString text);

/// The value of a header, masked if its name suggests a secret. An authorization keeps its scheme: `Basic REDACTED`.
QString headerWithoutSecrets(const QString& name, const QString& value);

} // namespace busbar
