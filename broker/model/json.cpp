#include "model/json.h"

#include <QRegularExpression>

#include <cmath>
#include <set>

namespace busbar {
namespace {

constexpr std::size_t maxJsonDepth = 200;
constexpr std::size_t maxJsonKeys = 20'000;

[[noreturn]] void failExpecting(const char* expected, const Json& found)
{
    throw Error(ErrorKind::InvalidArgument,
                QString("Expected %1, but found %2.")
                    .arg(expected, found.is_structured() ? QString("an ") + found.type_name()
                                                         : QString::fromUtf8(printJson(found)).left(80)));
}

/// Builds a document, refusing depth that would overflow the stack when it is copied, width that an ordered object
/// cannot search quickly, and a repeated key, of which one would silently be lost.
class BoundedBuilder : public nlohmann::detail::json_sax_dom_parser<Json> {
public:
    using json_sax_dom_parser::json_sax_dom_parser;

    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser is a template, and calls these.
    bool start_object(std::size_t size) { return enter() && json_sax_dom_parser::start_object(size); }
    bool start_array(std::size_t size) { return enter() && json_sax_dom_parser::start_array(size); }
    bool end_object() { return leave() && json_sax_dom_parser::end_object(); }
    bool end_array() { return leave() && json_sax_dom_parser::end_array(); }

    bool key(std::string& name)
    {
        if (!m_keys.back().insert(name).second) {
            fail(QString("the key '%1' appears twice in one object").arg(QString::fromStdString(name)));
        }
        if (m_keys.back().size() > maxJsonKeys) {
            fail(QString("an object has more than %1 keys").arg(maxJsonKeys));
        }
        return json_sax_dom_parser::key(name);
    }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

    [[noreturn]] static void fail(const QString& cause)
    {
        throw Error(ErrorKind::InvalidArgument, "This is not valid JSON: " + cause + '.');
    }

private:
    bool enter()
    {
        if (m_keys.size() == maxJsonDepth) {
            fail(QString("it is nested more than %1 deep").arg(maxJsonDepth));
        }
        m_keys.emplace_back();
        return true;
    }

    bool leave()
    {
        m_keys.pop_back();
        return true;
    }

    std::vector<std::set<std::string>> m_keys;
};

} // namespace

Json parseJson(QByteArrayView text)
{
    Json json;
    BoundedBuilder builder(json);
    try {
        Json::sax_parse(text.begin(), text.end(), &builder, Json::input_format_t::json, true, true);
    } catch (const Json::exception& error) {
        static const QRegularExpression libraryPrefix(R"(\A\[.*?\] (parse error )?)");
        BoundedBuilder::fail(QString::fromUtf8(error.what()).remove(libraryPrefix).left(300));
    }
    return json;
}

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
    return {{"type", toJson(typeName(value))}, {"value", toJson(toText(value))}};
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
    const Json& value = json["value"];
    return parseValue(fromJson<QString>(json["type"]),
                      value.is_string() ? fromJson<QString>(value) : QString::fromUtf8(printJson(value)));
}

Json toJson(const Properties& properties)
{
    Json json = Json::object();
    for (const Property& property : properties) {
        json[property.name.toStdString()] = valueToJson(property.value);
    }
    return json;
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
