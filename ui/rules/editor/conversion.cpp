#include "ui/rules/editor/conversion.h"

#include "rules/explain.h"
#include "rules/printer.h"
#include "rules/system_properties.h"

#include <QObject>

namespace busbar::ui {
namespace {

/// Everything in a message that has a name in rules, each with its value as `after`.
std::vector<rules::PropertyChange> namedValuesOf(const Message& message)
{
    return rules::changesBetween({}, message);
}

SqlExpression equalityFor(const rules::PropertyName& property, const Value& value, const QString& parameter)
{
    const QString name = rules::print(property);
    if (std::holds_alternative<Null>(value)) {
        return {name + " IS NULL"};
    }
    // Azure compares a GUID with its text, and has no GUID parameters.
    const auto literal = rules::printLiteral(std::holds_alternative<QUuid>(value) ? toText(value) : value);
    return literal ? SqlExpression{name + " = " + *literal}
                   : SqlExpression{name + " = " + parameter, {{parameter, value}}};
}

bool takeEquality(const rules::Node& node, Message& pattern)
{
    if (node.kind == rules::NodeKind::And) {
        return std::ranges::all_of(node.operands, [&](const rules::Node& part) { return takeEquality(part, pattern); });
    }
    if (node.kind != rules::NodeKind::Equal || node.operands.front().kind != rules::NodeKind::Property) {
        return false;
    }
    const rules::Node& left = node.operands.front();
    const rules::Node& right = node.operands.back();
    const std::optional<Value> value = right.kind == rules::NodeKind::Parameter ? right.value : rules::literalOf(right);
    if (!value || std::holds_alternative<Null>(*value)) {
        return false;
    }
    if (!left.system) {
        const bool isNew = !findProperty(pattern.properties, left.property.name, Qt::CaseInsensitive);
        pattern.properties.push_back({left.property.name, *value});
        return isNew;
    }
    const auto field = std::ranges::find(correlationFields, left.system->text, &TextField::member);
    if (field == correlationFields.end() || !std::holds_alternative<QString>(*value) || pattern.*field->member) {
        return false;
    }
    pattern.*field->member = std::get<QString>(*value);
    return true;
}

} // namespace

SqlExpression sqlMatching(const Message& pattern)
{
    QStringList conditions;
    Properties parameters;
    for (const rules::PropertyChange& named : namedValuesOf(pattern)) {
        const SqlExpression equality =
            equalityFor(named.property, *named.after, QString("@p%1").arg(parameters.size() + 1));
        const rules::CompiledRule trial({"trial", equality});
        if (trial.isValid() && rules::explain(trial, pattern, {}).verdict == rules::Verdict::True) {
            conditions.append(equality.text);
            parameters.insert(parameters.end(), equality.parameters.begin(), equality.parameters.end());
        } else {
            conditions.append("EXISTS(" + rules::print(named.property) + ')');
        }
    }
    return {conditions.join(" AND "), parameters};
}

std::optional<CorrelationFilter> asCorrelation(const SqlExpression& filter)
{
    const rules::Parsed parsed = rules::compile(filter, rules::Language::Filter);
    CorrelationFilter correlation;
    return !parsed.error && takeEquality(*parsed.tree, correlation.pattern) ? std::optional(correlation) : std::nullopt;
}

QString placeName(const QString& subscription, const QString& rule)
{
    return rule.isEmpty() || rule == subscription ? subscription : subscription + " › " + rule;
}

QString filterSummary(const Filter& filter)
{
    if (const auto* sql = std::get_if<SqlExpression>(&filter)) {
        return sql->text.simplified();
    }
    return messageSummary(std::get<CorrelationFilter>(filter).pattern);
}

QString messageSummary(const Message& message)
{
    constexpr qsizetype longestValue = 80;
    std::vector<rules::PropertyChange> values = namedValuesOf(message);
    // What tells messages apart for a person comes first.
    std::ranges::stable_sort(values, {}, [](const rules::PropertyChange& named) {
        return std::pair(named.property.scope, named.property.name == "MessageId");
    });
    QStringList parts;
    for (const rules::PropertyChange& named : values) {
        const QString value = rules::printLiteral(*named.after).value_or(toText(*named.after));
        parts.append(rules::print(named.property) + " = " +
                     (value.size() > longestValue ? value.left(longestValue) + "…" : value));
    }
    return parts.isEmpty() ? QObject::tr("no properties") : parts.join(", ").simplified();
}

} // namespace busbar::ui
