#include "rules/compiled_rule.h"

#include "model/error.h"

namespace busbar::rules {

namespace {

Parsed compileCorrelation(const Message& pattern)
{
    std::vector<Node> fields;
    const auto add = [&](PropertyName property, const Value& value) {
        fields.push_back({NodeKind::Correlates, {propertyNode(std::move(property)), constantNode(value)}});
    };
    for (const TextField& field : correlationFields) {
        if (pattern.*field.member) {
            add({Scope::System, field.azureName}, *(pattern.*field.member));
        }
    }
    for (const Property& property : pattern.properties) {
        add({Scope::User, property.name}, property.value);
    }
    if (fields.empty()) {
        return {{}, Diagnostic{{}, "A correlation filter needs at least one system or user property."}};
    }
    return {joined(NodeKind::And, std::move(fields))};
}

} // namespace

CompiledRule::CompiledRule(Rule rule) : m_rule(std::move(rule))
{
    const SqlExpression* sql = source(Language::Filter);
    m_filter =
        sql ? compile(*sql, Language::Filter) : compileCorrelation(std::get<CorrelationFilter>(m_rule.filter).pattern);
    if (m_rule.action) {
        m_action = compile(*m_rule.action, Language::Action);
    }
}

const SqlExpression* CompiledRule::source(Language language) const
{
    if (language == Language::Filter) {
        return std::get_if<SqlExpression>(&m_rule.filter);
    }
    return m_rule.action ? &*m_rule.action : nullptr;
}

void CompiledRule::requireValid() const
{
    for (const Language language : {Language::Filter, Language::Action}) {
        const std::optional<Diagnostic>& error = part(language).error;
        if (!error) {
            continue;
        }
        QString place = QString("The %1 of rule '%2' is not valid").arg(languageName(language), name());
        if (error->range != Range()) {
            place += " at " + positionIn(source(language)->text, error->range.begin);
        }
        throw Error(ErrorKind::InvalidArgument, error->message).within(place);
    }
}

} // namespace busbar::rules
