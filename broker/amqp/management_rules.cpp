#include "amqp/client.h"
#include "amqp/management.h"
#include "engine/errors.h"

namespace busbar::amqp {
namespace {

// The filters' codes really are one hexadecimal digit shorter than the others.
constexpr quint64 ruleDescriptionCode = 0x0000013700000004;
constexpr quint64 emptyActionCode = 0x0000013700000005;
constexpr quint64 sqlActionCode = 0x0000013700000006;
constexpr quint64 sqlFilterCode = 0x0000001370000006;
constexpr quint64 trueFilterCode = 0x0000001370000007;
constexpr quint64 correlationFilterCode = 0x0000001370000009;
constexpr qint32 compatibilityLevel = 20;

/// The keys of a correlation filter that is added, in the order of the fields of one that is listed.
constexpr std::array correlationKeys{
    std::pair{"correlation-id", &Message::correlationId},
    std::pair{"message-id", &Message::messageId},
    std::pair{"to", &Message::to},
    std::pair{"reply-to", &Message::replyTo},
    std::pair{"label", &Message::subject},
    std::pair{"session-id", &Message::sessionId},
    std::pair{"reply-to-session-id", &Message::replyToSessionId},
    std::pair{"content-type", &Message::contentType},
};

const EntityDescription& subscriptionOf(const Request& request)
{
    const EntityDescription* entity = request.client.engine().find(request.entity);
    if (!entity) {
        throw engine::entityNotFound(request.entity);
    }
    if (entity->kind != EntityKind::Subscription) {
        throw Error(ErrorKind::NotAllowed,
                    QString("The %1 has no rules; only subscriptions do.").arg(describe(*entity)));
    }
    return *entity;
}

Filter readFilter(const Item& description)
{
    if (const Item sql = description.find("sql-filter"); !sql.isNull()) {
        return SqlExpression{sql.find("expression").toText()};
    }
    const Item fields = description.find("correlation-filter");
    if (fields.isNull()) {
        throw Error(ErrorKind::InvalidArgument, "A rule needs a 'sql-filter' or a 'correlation-filter'.");
    }
    CorrelationFilter filter;
    for (const auto& [key, member] : correlationKeys) {
        filter.pattern.*member = fieldText(fields.find(key));
    }
    filter.pattern.properties = fields.find("properties").toProperties();
    return filter;
}

void writeSqlExpression(Writer& writer, quint64 code, const SqlExpression& expression)
{
    writer.described(code).list([&] { writer.string(expression.text).int32(compatibilityLevel); });
}

void writeRule(Writer& writer, const Rule& rule)
{
    writer.described(ruleDescriptionCode).list([&] {
        if (rule == Rule::matchAll()) {
            writer.described(trueFilterCode).list([] {});
        } else if (const auto* sql = std::get_if<SqlExpression>(&rule.filter)) {
            writeSqlExpression(writer, sqlFilterCode, *sql);
        } else {
            const Message& pattern = std::get<CorrelationFilter>(rule.filter).pattern;
            writer.described(correlationFilterCode).list([&] {
                for (const auto& [key, member] : correlationKeys) {
                    writer.stringOrNull(pattern.*member);
                }
                writer.properties(pattern.properties);
            });
        }
        if (rule.action) {
            writeSqlExpression(writer, sqlActionCode, *rule.action);
        } else {
            writer.described(emptyActionCode).list([] {});
        }
        writer.string(rule.name).timestamp(rule.createdAt);
    });
}

} // namespace

Response addRule(const Request& request)
{
    const Item description = request.required("rule-description");
    Rule rule{request.required("rule-name").toText(), readFilter(description)};
    if (const Item action = description.find("sql-rule-action").find("expression"); !action.isNull()) {
        rule.action = SqlExpression{action.toText()};
    }
    subscriptionOf(request);
    request.client.engine().addRule(request.entity, std::move(rule));
    return {};
}

Response removeRule(const Request& request)
{
    subscriptionOf(request);
    request.client.engine().removeRule(request.entity, request.required("rule-name").toText());
    return {};
}

Response enumerateRules(const Request& request)
{
    const std::vector<Rule>& rules = subscriptionOf(request).rules;
    const qint64 first = std::clamp<qint64>(request.body.find("skip").toInteger(0), 0, std::ssize(rules));
    const qint64 count = std::clamp<qint64>(request.body.find("top").toInteger(100), 0, std::ssize(rules) - first);
    return Response::withMap([&](Writer& writer) {
        writer.utf8("rules").list([&] {
            for (const Rule& rule : std::span(rules.begin() + first, static_cast<std::size_t>(count))) {
                writer.map([&] { writeRule(writer.utf8("rule-description"), rule); });
            }
        });
    });
}

} // namespace busbar::amqp
