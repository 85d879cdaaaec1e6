#include "model/json.h"

#include "model/amqp_writer.h"
#include "model/loose_json.h"

#include <cmath>
#include <map>

namespace busbar {
namespace {

[[noreturn]] void failExpecting(const char* expected, const Json& found)
{
    throw Error(ErrorKind::InvalidArgument,
                QString("Expected %1, but found %2.")
                    .arg(expected, found.is_structured() ? QString("an ") + found.type_name()
                                                         : QString::fromUtf8(printJson(found)).left(80)));
}

/// AMQP can carry values that their type's text cannot, such as a decimal of a thousand digits. Those keep their
/// encoding.
Json typedValueToJson(const Value& value)
{
    QString type = typeName(value);
    QString text = toText(value);
    try {
        parseValue(type, text);
    } catch (const Error&) {
        const Value encoded = AmqpValue{amqp::Writer().value(value).take()};
        type = typeName(encoded);
        text = toText(encoded);
    }
    return {{"type", toJson(type)}, {"value", toJson(text)}};
}

Value typedValueFromJson(const Json& type, const Json& text)
{
    const Value value = parseValue(fromJson<QString>(type), memberText(text));
    const auto* other = std::get_if<AmqpValue>(&value);
    return other ? amqp::Reader(other->encoded).next().toValue() : value;
}

} // namespace

QByteArray printJson(const Json& json, int indent)
{
    return QByteArray::fromStdString(json.dump(indent, ' ', false, Json::error_handler_t::replace));
}

template <>
bool fromJson<bool>(const Json& json)
{
    if (!json.is_boolean()) {
        failExpecting("true or false", json);
    }
    return json.get<bool>();
}

template <>
qint64 fromJson<qint64>(const Json& json)
{
    if (!json.is_number_integer() || (json.is_number_unsigned() && json.get<qint64>() < 0)) {
        failExpecting("a whole number of at most 64 bits", json);
    }
    return json.get<qint64>();
}

Json toJson(const QString& text)
{
    return text.toStdString();
}

template <>
QString fromJson<QString>(const Json& json)
{
    if (!json.is_string()) {
        failExpecting("text", json);
    }
    return QString::fromStdString(json.get_ref<const std::string&>());
}

Json toJson(Time time)
{
    return toJson(isoTime(time));
}

template <>
Time fromJson<Time>(const Json& json)
{
    return parseTime(fromJson<QString>(json));
}

Json toJson(Duration duration)
{
    return duration >= never ? Json("never") : toJson(isoDuration(duration));
}

template <>
Duration fromJson<Duration>(const Json& json)
{
    return parseDuration(fromJson<QString>(json));
}

Json toJson(const Address& address)
{
    return toJson(address.path());
}

template <>
Address fromJson<Address>(const Json& json)
{
    return Address::parse(fromJson<QString>(json));
}

Json valueToJson(const Value& value)
{
    if (std::holds_alternative<Null>(value)) {
        return nullptr;
    }
    if (const auto* text = std::get_if<QString>(&value)) {
        return toJson(*text);
    }
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag;
    }
    if (const auto* integer = std::get_if<qint64>(&value)) {
        return *integer;
    }
    if (const auto* real = std::get_if<double>(&value); real && std::isfinite(*real)) {
        return *real;
    }
    return typedValueToJson(value);
}

template <>
Value fromJson<Value>(const Json& json)
{
    if (json.is_null()) {
        return Null{};
    }
    if (json.is_string()) {
        return fromJson<QString>(json);
    }
    if (json.is_boolean()) {
        return json.get<bool>();
    }
    if (json.is_number()) {
        return json.is_number_float() ? Value(json.get<double>()) : Value(fromJson<qint64>(json));
    }
    if (!json.is_object() || json.size() != 2 || !json.contains("type") || !json.contains("value")) {
        failExpecting(R"(text, a number, true, false, null or {"type": ..., "value": ...})", json);
    }
    return typedValueFromJson(json["type"], json["value"]);
}

Json toJson(const Properties& properties)
{
    Json::object_t members; // Its operator[] would search it for each property.
    members.reserve(properties.size());
    std::map<std::string, Json*> byName;
    for (const Property& property : properties) {
        const auto [named, isNew] = byName.try_emplace(property.name.toStdString());
        if (isNew) {
            named->second = &members.emplace_back(named->first, nullptr).second;
        }
        *named->second = valueToJson(property.value);
    }
    return members;
}

template <>
Properties fromJson<Properties>(const Json& json)
{
    requireObject(json);
    Properties properties;
    for (const auto& [key, value] : json.items()) {
        const QString name = QString::fromStdString(key);
        try {
            properties.push_back({name, fromJson<Value>(value)});
        } catch (const Error& error) {
            throw error.within(name);
        }
    }
    return properties;
}

void requireArray(const Json& json)
{
    if (!json.is_array()) {
        failExpecting("a list", json);
    }
}

void requireObject(const Json& json)
{
    if (!json.is_object()) {
        failExpecting("an object", json);
    }
}

JsonFields::JsonFields(const Json& object) : m_object(object)
{
    requireObject(object);
}

const Json* JsonFields::find(const char* key)
{
    m_asked.push_back(key);
    const auto found = m_object.find(key);
    return found == m_object.end() || found->is_null() ? nullptr : &*found;
}

void JsonFields::refuseOthers() const
{
    for (const auto& [key, value] : m_object.items()) {
        if (std::ranges::none_of(m_asked, [&name = key](const char* asked) { return name == asked; })) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("'%1' is not a key here. The keys are %2.")
                            .arg(QString::fromStdString(key), QStringList(m_asked.begin(), m_asked.end()).join(", ")));
        }
    }
}

void JsonFields::failMissing(const char* key)
{
    throw Error(ErrorKind::InvalidArgument, QString("'%1' is missing.").arg(key));
}

} // namespace busbar
