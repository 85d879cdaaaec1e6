#include "model/json.h"

namespace busbar {
namespace {

void writeSql(Json& json, const char* key, const char* parametersKey, const SqlExpression& expression)
{
    json[key] = toJson(expression.text);
    if (!expression.parameters.empty()) {
        json[parametersKey] = toJson(expression.parameters);
    }
}

std::optional<SqlExpression> readSql(JsonFields& fields, const char* key, const char* parametersKey)
{
    const auto text = fields.optional<QString>(key);
    const auto parameters = fields.optional<Properties>(parametersKey);
    if (parameters && !text) {
        throw Error(ErrorKind::InvalidArgument, QString("'%1' needs '%2'.").arg(parametersKey, key));
    }
    return text ? std::optional(SqlExpression{*text, parameters.value_or(Properties())}) : std::nullopt;
}

} // namespace

template <>
CorrelationFilter fromJson<CorrelationFilter>(const Json& json)
{
    JsonFields fields(json);
    CorrelationFilter filter;
    for (const TextField& field : correlationFields) {
        filter.pattern.*field.member = fields.optional<QString>(field.key);
    }
    filter.pattern.properties = fields.optional<Properties>("properties").value_or(Properties());
    fields.refuseOthers();
    return filter;
}

Json toJson(const Rule& rule)
{
    Json json{{"name", toJson(rule.name)}};
    if (const auto* sql = std::get_if<SqlExpression>(&rule.filter)) {
        writeSql(json, "filter", "parameters", *sql);
    } else {
        json["correlation"] = toJson(std::get<CorrelationFilter>(rule.filter).pattern);
    }
    if (rule.action) {
        writeSql(json, "action", "actionParameters", *rule.action);
    }
    return json;
}

template <>
Rule fromJson<Rule>(const Json& json)
{
    JsonFields fields(json);
    const auto name = fields.required<QString>("name");
    try {
        const auto sql = readSql(fields, "filter", "parameters");
        const auto correlation = fields.optional<CorrelationFilter>("correlation");
        const auto action = readSql(fields, "action", "actionParameters");
        fields.refuseOthers();
        if (sql.has_value() == correlation.has_value()) {
            throw Error(ErrorKind::InvalidArgument, "Give either 'filter' (SQL) or 'correlation'.");
        }
        return {name, sql ? Filter(*sql) : Filter(*correlation), action};
    } catch (const Error& error) {
        throw error.within(QString("rule '%1'").arg(name));
    }
}

template <>
RuleTest::Copy fromJson<RuleTest::Copy>(const Json& json)
{
    JsonFields fields(json);
    RuleTest::Copy copy{fields.required<QString>("subscription"), fields.optional<bool>("deadLettered").value_or(false),
                        fields.optional<Message>("message")};
    fields.refuseOthers();
    return copy;
}

Json toJson(const RuleTest& test)
{
    Json expected = Json::array();
    for (const RuleTest::Copy& copy : test.expected) {
        Json& json = expected.emplace_back(Json{{"subscription", toJson(copy.subscription)}});
        if (copy.deadLettered) {
            json["deadLettered"] = true;
        }
        if (copy.message) {
            json["message"] = toJson(*copy.message);
        }
    }
    return {{"name", toJson(test.name)}, {"message", toJson(test.message)}, {"expected", expected}};
}

template <>
RuleTest fromJson<RuleTest>(const Json& json)
{
    JsonFields fields(json);
    RuleTest test{fields.required<QString>("name"), fields.required<Message>("message"),
                  fields.list<RuleTest::Copy>("expected")};
    fields.refuseOthers();
    return test;
}

} // namespace busbar
