#include "model/http_record.h"

#include "model/text.h"

#include <QRegularExpression>

namespace busbar {
namespace {

/// How the name of a header, parameter, member or element ends if its value is a secret.
QString secretNameEnding()
{
    return "(?:password|pwd|secret|authorization|cookie|signature|(?<!lock)(?<!lock-)token|"
           "(?:access|account|api|functions|primary|secondary|subscription)[-_]?key\\d?)";
}

QRegularExpression secretPattern(QString pattern)
{
    return QRegularExpression(pattern.replace("NAME", secretNameEnding()), QRegularExpression::CaseInsensitiveOption);
}

} // namespace

Json toJson(const HttpRecord& record)
{
    Json headers = Json::array();
    for (const auto& [name, value] : record.headers) {
        headers.push_back({{"name", toJson(name)}, {"value", toJson(value)}});
    }
    return {{"id", record.id},
            {"time", toJson(record.time)},
            {"duration", toJson(record.duration)},
            {"peer", toJson(record.peer)},
            {"method", toJson(record.method)},
            {"origin", toJson(record.origin)},
            {"target", toJson(record.target)},
            {"headers", std::move(headers)},
            {"bodySize", record.bodySize},
            {"body", record.body ? toJson(*record.body) : Json()},
            {"status", record.status},
            {"responseSize", record.responseSize},
            {"error", toJson(record.error)}};
}

template <>
HttpRecord::Header fromJson<HttpRecord::Header>(const Json& json)
{
    JsonFields fields(json);
    return {fields.required<QString>("name"), fields.required<QString>("value")};
}

template <>
HttpRecord fromJson<HttpRecord>(const Json& json)
{
    JsonFields fields(json);
    return {.id = fields.required<qint64>("id"),
            .time = fields.required<Time>("time"),
            .duration = fields.required<Duration>("duration"),
            .peer = fields.required<QString>("peer"),
            .method = fields.required<QString>("method"),
            .origin = fields.required<QString>("origin"),
            .target = fields.required<QString>("target"),
            .headers = fields.list<HttpRecord::Header>("headers"),
            .bodySize = fields.required<qint64>("bodySize"),
            .body = fields.optional<QString>("body"),
            .status = static_cast<int>(fields.required<qint64>("status")),
            .responseSize = fields.required<qint64>("responseSize"),
            .error = fields.required<QString>("error")};
}

QString curlCommand(const HttpRecord& record)
{
    static const QStringList curlsOwn{"host",       "content-length",  "transfer-encoding", "expect",
                                      "connection", "accept-encoding", "user-agent"};
    const QString method = record.method == "HEAD" ? "--head" : "-X " + shellQuoted(record.method);
    const QString options = record.target.contains("/.") ? "--globoff --path-as-is " : "--globoff ";

    // A request that was refused before its Host was known has no origin, and its target must not pass for one.
    const QString origin = record.origin.isEmpty() ? "http://localhost" : record.origin;
    QStringList lines{"curl " + options + method + ' ' + shellQuoted(origin + record.target)};
    bool hasType = false;
    for (const auto& [name, value] : record.headers) {
        hasType = hasType || name.compare("Content-Type", Qt::CaseInsensitive) == 0;
        if (!curlsOwn.contains(name, Qt::CaseInsensitive)) {
            lines += "-H " + shellQuoted(value.isEmpty() ? name + ';' : name + ": " + value);
        }
    }
    if (record.bodySize > 0) {
        if (!hasType) {
            lines += "-H Content-Type:"; // Or curl would call it a form.
        }
        lines += record.body ? "--data-raw " + shellQuoted(*record.body) : "--data-binary @body";
    }
    return lines.join(" \\\n  ");
}

QString shellQuoted(const QString& text)
{
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_./:-]+\z)");
    return plain.match(text).hasMatch() ? text : '\'' + QString(text).replace('\'', "'\\''") + '\'';
}

QString withoutSecrets(QString text)
{
    static const std::array forms{
        secretPattern(R"re((NAME"\s*:\s*")(?:[^"\\]++|\\.)++)re"),
        secretPattern(R"re((<[\w:]*NAME>)[^<]+)re"),
        secretPattern(R"re(((?:NAME|(?:\b|u0026|%26)sig|(?:[?&]|u0026)(?:code|key))(?:=|%3D)))re"
                      R"re((?:[^&;"'<\s\\]|\\/|\\u002B)++)re"),
        QRegularExpression(R"re((://[^/:@\s"]*+:)[^/@\s"]++(?=@))re"),
        QRegularExpression(R"re((https?://)[^/:@\s"]++(?=@))re"),
    };
    text = wellFormed(text);
    for (const QRegularExpression& form : forms) {
        text.replace(form, "\\1" + maskedSecret.toString());
    }
    return text;
}

QString headerWithoutSecrets(const QString& name, const QString& value)
{
    static const QRegularExpression secretName =
        secretPattern(R"(NAME|auth|credential|(?<!partition)(?<!partition-)key)");
    static const QRegularExpression scheme(R"(\A(Basic|Bearer|SharedAccessSignature) )",
                                           QRegularExpression::CaseInsensitiveOption);
    return name.contains(secretName) ? scheme.match(value).captured() + maskedSecret.toString() : withoutSecrets(value);
}

} // namespace busbar
