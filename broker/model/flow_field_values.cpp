#include "model/flow_fields.h"
#include "model/flow_placeholders.h"
#include "model/overloaded.h"

#include <QRegularExpression>

namespace busbar {
namespace {

constexpr qsizetype longestFieldText = 64 * 1024;

[[noreturn]] void refuseField(const QString& cause)
{
    throw Error(ErrorKind::InvalidArgument, cause);
}

QStringList httpMethodNames()
{
    return {"POST", "PUT", "PATCH", "GET", "DELETE"};
}

QUrl listedHostUrl(const QString& entry)
{
    return QUrl("//" + entry, QUrl::StrictMode);
}

void checkListedHost(const QString& entry)
{
    const QUrl url = listedHostUrl(entry);
    if (!url.isValid() || url.host().isEmpty() || entry.contains(QRegularExpression("[/@?#]"))) {
        refuseField("Each entry must be a host or host:port, without a scheme, path or wildcard.");
    }
}

void checkFlowEntity(const QString& text, bool isSource)
{
    const Address address = Address::parse(text);
    if (!isSource && (address.isSubscription() || address.subQueue != SubQueue::Main)) {
        refuseField("Messages can be sent only to a queue or a topic.");
    }
    validate(
        EntityDescription{address.isSubscription() ? EntityKind::Subscription : EntityKind::Queue, address.entity()});
}

void checkSubscribeBody(const QString& text)
{
    bool hasCallback = false;
    // A digit is valid JSON both inside a string and on its own, where a number's placeholder may stand.
    const QString sample = expandPlaceholders(text, [&](const QString& name) {
        hasCallback = hasCallback || name == callbackPlaceholder;
        return name == callbackPlaceholder ? "url" : "1";
    });
    if (!hasCallback) {
        refuseField("The body must hold @{listCallbackUrl()}, or nobody could call back.");
    }
    parseJson(sample.toUtf8());
}

void checkFieldText(const FlowField& field, const QString& text)
{
    using enum FlowField::Type;
    if (text.size() > longestFieldText) {
        refuseField(QString("It can have at most %1 characters.").arg(longestFieldText));
    }
    if (field.type == Source || field.type == Target) {
        checkFlowEntity(text, field.type == Source);
    } else if (field.type == Url) {
        parseHttpUrl(text);
    } else if (field.type == Connection) {
        parseFlowConnection(text);
    } else if (field.type == Headers) {
        parseHeaderLines(text);
    } else if (field.type == Text) {
        const bool isSubscribeBody = field.member == FlowField::Member(&FlowStep::subscribeBody);
        checkPlaceholders(text, isSubscribeBody);
        if (isSubscribeBody) {
            checkSubscribeBody(text);
        }
    }
}

} // namespace

QStringList FlowField::choices() const
{
    const Overloaded names{
        [](FailureAction FlowStep::*) { return QStringList{"DeadLetter", "Abandon", "AbandonLater"}; },
        [](HttpMethod FlowStep::*) { return httpMethodNames(); },
        [](HttpBody FlowStep::*) { return QStringList{"Content", "TriggerJson", "None"}; },
        [](RetryPolicy FlowStep::*) { return QStringList{"Exponential", "Fixed", "None"}; },
        [](MessagePattern FlowStep::*) { return QStringList{"Pure", "BlobJson", "BlobUri"}; },
        [](WrapperType FlowStep::*) { return QStringList{"None", "Json", "Xml"}; },
        [](auto) { return QStringList(); },
    };
    return std::visit(names, member);
}

QString FlowField::text(const FlowStep& step) const
{
    const Overloaded write{
        [](bool flag) { return toText(flag); },
        [](qint64 number) { return QString::number(number); },
        [](Duration duration) { return formatDuration(duration); },
        [](const QString& plain) { return plain; },
        [](const QStringList& hosts) { return hosts.join(", "); },
        [this](auto choice) { return choices().at(static_cast<qsizetype>(choice)); },
    };
    return std::visit([&](auto field) { return write(step.*field); }, member);
}

void FlowField::setText(FlowStep& step, const QString& text) const
{
    const Overloaded read{
        [&](bool& flag) { flag = choiceNamed({"true", "false"}, text) == 0; },
        [&](qint64& number) { number = std::get<qint64>(parseValue("int64", text.trimmed())); },
        [&](Duration& duration) { duration = parseDuration(text); },
        [&](QString& plain) { plain = type == Type::Text ? text : text.trimmed(); },
        [&](QStringList& hosts) { hosts = text.split(QRegularExpression(R"([,\s]+)"), Qt::SkipEmptyParts); },
        [&]<typename Choice>(Choice& choice) { choice = static_cast<Choice>(choiceNamed(choices(), text)); },
    };
    std::visit([&](auto field) { read(step.*field); }, member);
}

void FlowField::validate(const FlowStep& step) const
{
    const auto requireRange = [&](qint64 value, const auto& format) {
        if (value < minimum || value > maximum) {
            refuseField(QString("It must be from %1 to %2.").arg(format(minimum), format(maximum)));
        }
    };
    const Overloaded check{
        [&](qint64 number) { requireRange(number, [](qint64 limit) { return QString::number(limit); }); },
        [&](Duration duration) {
            requireRange(duration.count(), [](qint64 limit) { return formatDuration(Duration(limit)); });
        },
        [&](const QString& plain) {
            if (!plain.isEmpty()) {
                checkFieldText(*this, plain);
            } else if (trait == Required || (member == Member(&FlowStep::url) && step.urlFrom.isEmpty())) {
                refuseField("It is required.");
            }
        },
        [&](const QStringList& hosts) {
            if (hosts.isEmpty() && !step.urlFrom.isEmpty()) {
                refuseField("List the hosts that a message's URL may name.");
            }
            std::ranges::for_each(hosts, checkListedHost);
        },
        [](auto) {},
    };
    std::visit([&](auto field) { check(step.*field); }, member);
}

QString methodName(HttpMethod method)
{
    return httpMethodNames().at(static_cast<qsizetype>(method));
}

std::size_t choiceNamed(const QStringList& valid, const QString& text)
{
    for (qsizetype index = 0; index < valid.size(); ++index) {
        if (valid[index].compare(text.trimmed(), Qt::CaseInsensitive) == 0) {
            return static_cast<std::size_t>(index);
        }
    }
    refuseField(QString("'%1' is not one of %2.").arg(text, valid.join(", ")));
}

std::vector<std::pair<QString, QString>> parseHeaderLines(const QString& lines)
{
    static const QRegularExpression header(
        R"(\A([A-Za-z0-9!#$%&'*+.^_`|~-]+)[ \t]*:[ \t]*+([^\x00-\x08\x0a-\x1f]*)\z)");
    std::vector<std::pair<QString, QString>> headers;
    QSet<QString> names;
    for (const QString& line : lines.split('\n')) {
        if (line.trimmed().isEmpty()) {
            continue;
        }
        const QRegularExpressionMatch match = header.match(line.trimmed());
        if (!match.hasMatch()) {
            refuseField(QString("Header %1 is not of the form Name: value.").arg(headers.size() + 1));
        }
        const QString name = match.captured(1).toLower();
        if (name == "content-length" || name == "transfer-encoding") {
            refuseField(QString("The header %1 follows from the body, and cannot be set.").arg(match.captured(1)));
        }
        if (names.contains(name)) {
            refuseField(QString("The header %1 appears twice.").arg(match.captured(1)));
        }
        names.insert(name);
        headers.emplace_back(match.captured(1), match.captured(2));
    }
    return headers;
}

ConnectionString parseFlowConnection(const QString& text)
{
    if (text.contains(QRegularExpression(R"((^|;)\s*EntityPath\s*=)", QRegularExpression::CaseInsensitiveOption))) {
        refuseField("The connection string must not contain EntityPath. Name the entity in its own field.");
    }
    // A hidden signature is no token, but what is left of the string must be sound.
    return ConnectionString::parse(QString(text).replace(
        "SharedAccessSignature=REDACTED", "SharedAccessKeyName=hidden;SharedAccessKey=REDACTED", Qt::CaseInsensitive));
}

QUrl parseHttpUrl(const QString& text)
{
    QUrl url(text.trimmed());
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https")) {
        refuseField("It is not an absolute http or https URL.");
    }
    return url;
}

bool isHostListed(const QUrl& url, const QStringList& hosts)
{
    const int port = url.port(url.scheme() == "https" ? 443 : 80);
    return std::ranges::any_of(hosts, [&](const QString& entry) {
        const QUrl listed = listedHostUrl(entry);
        return listed.host() == url.host() && listed.port(port) == port;
    });
}

} // namespace busbar
