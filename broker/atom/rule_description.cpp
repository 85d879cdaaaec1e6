#include "atom/rule_description.h"

#include "atom/envelope.h"
#include "model/error.h"

namespace busbar::atom {
namespace {

constexpr const char* schemaNamespace = "http://www.w3.org/2001/XMLSchema";
constexpr const char* serializationNamespace = "http://schemas.microsoft.com/2003/10/Serialization/";

struct XmlType {
    const char* name;
    const char* valueType; ///< As typeName() gives it.
    const char* space = schemaNamespace;
};

/// The first row that fits is taken, in either direction.
constexpr std::array xmlTypes{
    XmlType{"string", "string"},
    XmlType{"boolean", "bool"},
    XmlType{"long", "int64"},
    XmlType{"int", "int32"},
    XmlType{"short", "int16"},
    XmlType{"byte", "sbyte"},
    XmlType{"unsignedLong", "uint64"},
    XmlType{"unsignedInt", "uint32"},
    XmlType{"unsignedShort", "uint16"},
    XmlType{"unsignedByte", "byte"},
    XmlType{"double", "double"},
    XmlType{"float", "float"},
    XmlType{"decimal", "decimal"},
    XmlType{"dateTime", "datetime"},
    XmlType{"dateTime", "datetimeoffset"},
    XmlType{"anyURI", "uri"},
    XmlType{"base64Binary", "binary"},
    XmlType{"guid", "guid", serializationNamespace},
    XmlType{"duration", "timespan", serializationNamespace},
};

QString typeOf(const Element& element)
{
    return element.attribute(u"type").section(':', -1).trimmed();
}

Element typedElement(const QString& name, const QString& type)
{
    return {name, {}, {{"i:type", type}}};
}

const XmlType& xmlTypeOf(const Value& value)
{
    for (const XmlType& type : xmlTypes) {
        if (typeName(value) == type.valueType) {
            return type;
        }
    }
    return xmlTypes.front();
}

QString xmlText(const Value& value)
{
    if (const auto* span = std::get_if<Ticks>(&value)) {
        const auto duration = std::chrono::duration_cast<Duration>(*span);
        return (duration < Duration() ? "-" : "") + isoDuration(std::chrono::abs(duration));
    }
    return toText(value);
}

/// The JavaScript SDK looks for exactly the name `i:type`, and cuts five characters off its value.
Element valueElement(const Value& value)
{
    if (std::holds_alternative<Null>(value)) {
        return {"Value", {}, {{"i:nil", "true"}}};
    }
    const XmlType& type = xmlTypeOf(value);
    return {"Value", xmlText(value), {{"i:type", QString("d6p1:") + type.name}, {"xmlns:d6p1", type.space}}};
}

Value readValue(const Element& element)
{
    const QString name = typeOf(element);
    const QString text = element.text.trimmed();
    if (name.isEmpty() || name == "string") {
        return element.text;
    }
    if (name == "duration") {
        return text.startsWith('-') ? -Ticks(parseDuration(text.sliced(1))) : Ticks(parseDuration(text));
    }
    for (const XmlType& type : xmlTypes) {
        if (name == type.name) {
            return parseValue(type.valueType, text);
        }
    }
    throw Error(ErrorKind::InvalidArgument, QString("A rule cannot hold a value of the type '%1'.").arg(name));
}

Element propertiesElement(const QString& name, const Properties& properties)
{
    Element list{name};
    for (const Property& property : properties) {
        list.add(
            {.name = "KeyValueOfstringanyType", .children = {{"Key", property.name}, valueElement(property.value)}});
    }
    return list;
}

Properties readProperties(const Element* list)
{
    Properties properties;
    if (!list) {
        return properties;
    }
    for (const Element& pair : list->children) {
        const std::optional<QString> key = pair.textOf(u"Key");
        if (!key) {
            throw Error(ErrorKind::InvalidArgument, QString("One of the %1 has no Key.").arg(list->name));
        }
        const Element* value = pair.find(u"Value");
        try {
            properties.push_back({*key, value ? readValue(*value) : Null()});
        } catch (const Error& error) {
            throw error.within(*key);
        }
    }
    return properties;
}

Element sqlElement(const QString& name, const QString& type, const SqlExpression& sql)
{
    Element element = typedElement(name, type);
    element.add("SqlExpression", sql.text);
    element.add("CompatibilityLevel", "20");
    if (!sql.parameters.empty()) {
        element.add(propertiesElement("Parameters", sql.parameters));
        element.add("RequiresPreprocessing", "true");
    }
    return element;
}

SqlExpression readSql(const Element& element)
{
    return {element.textOf(u"SqlExpression").value_or(""), readProperties(element.find(u"Parameters"))};
}

Element correlationElement(const Message& pattern)
{
    Element element = typedElement("Filter", "CorrelationFilter");
    for (const QString name :
         {"CorrelationId", "MessageId", "To", "ReplyTo", "Label", "SessionId", "ReplyToSessionId", "ContentType"}) {
        if (const auto& text = pattern.*std::ranges::find(correlationFields, name, &TextField::azureName)->member) {
            element.add(name, *text);
        }
    }
    if (!pattern.properties.empty()) {
        element.add(propertiesElement("Properties", pattern.properties));
    }
    return element;
}

CorrelationFilter readCorrelation(const Element& element)
{
    CorrelationFilter filter;
    for (const TextField& field : correlationFields) {
        if (const QString text = element.textOf(QString(field.azureName)).value_or(""); !text.isEmpty()) {
            filter.pattern.*field.member = text;
        }
    }
    filter.pattern.properties = readProperties(element.find(u"Properties"));
    return filter;
}

Element filterElement(const Filter& filter)
{
    if (const auto* correlation = std::get_if<CorrelationFilter>(&filter)) {
        return correlationElement(correlation->pattern);
    }
    const auto& sql = std::get<SqlExpression>(filter);
    if (sql == SqlExpression{"1=1"}) {
        return sqlElement("Filter", "TrueFilter", sql);
    }
    return sqlElement("Filter", sql == SqlExpression{"1=0"} ? "FalseFilter" : "SqlFilter", sql);
}

Filter readFilter(const Element& element)
{
    const QString type = typeOf(element);
    if (type == "TrueFilter" || type == "FalseFilter") {
        return SqlExpression{type == "TrueFilter" ? "1=1" : "1=0"};
    }
    if (type == "SqlFilter") {
        return readSql(element);
    }
    if (type == "CorrelationFilter") {
        return readCorrelation(element);
    }
    throw Error(
        ErrorKind::InvalidArgument,
        QString("A filter's type is SqlFilter, CorrelationFilter, TrueFilter or FalseFilter, not '%1'.").arg(type));
}

std::optional<SqlExpression> readAction(const Element& element)
{
    const QString type = typeOf(element);
    if (type == "SqlRuleAction") {
        return readSql(element);
    }
    if (type == "EmptyRuleAction" || (type.isEmpty() && element.children.empty())) {
        return std::nullopt;
    }
    throw Error(ErrorKind::InvalidArgument,
                QString("An action's type is SqlRuleAction or EmptyRuleAction, not '%1'.").arg(type));
}

} // namespace

Element ruleDescription(const Rule& rule)
{
    Element description = descriptionElement("RuleDescription");
    description.add(filterElement(rule.filter));
    description.add(rule.action ? sqlElement("Action", "SqlRuleAction", *rule.action)
                                : typedElement("Action", "EmptyRuleAction"));
    description.add("CreatedAt", isoTime(rule.createdAt));
    description.add("Name", rule.name);
    return description;
}

Element ruleRequest(const Rule& rule)
{
    Element description = ruleDescription(rule);
    std::erase_if(description.children, [](const Element& element) { return element.name == "CreatedAt"; });
    return description;
}

Rule readRule(const Element& description)
{
    if (!description.name.endsWith("RuleDescription")) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("A rule needs a RuleDescription, not '%1'.").arg(description.name));
    }
    Rule rule = Rule::matchAll();
    if (const QString name = description.textOf(u"Name").value_or(""); !name.isEmpty()) {
        rule.name = name;
    }
    if (const Element* filter = description.find(u"Filter")) {
        rule.filter = readFilter(*filter);
    }
    if (const Element* action = description.find(u"Action")) {
        rule.action = readAction(*action);
    }
    return rule;
}

} // namespace busbar::atom
