#pragma once

#include "model/entity.h"
#include "model/error.h"

#include <nlohmann/json.hpp>

/// The JSON forms of the model, shared by topology files, the control API, the command line and the store.
/// Each fromJson() throws Error, naming the field, for a wrong type or an unknown key.
namespace busbar {

using Json = nlohmann::ordered_json;

/// Allows comments and a byte-order mark, and refuses deep nesting. Throws Error with the line and column.
Json parseJson(QByteArrayView text);
QByteArray printJson(const Json& json, int indent = -1);

template <typename T>
T fromJson(const Json& json);

template <>
bool fromJson<bool>(const Json& json);
template <>
qint64 fromJson<qint64>(const Json& json);

Json toJson(const QString& text);
template <>
QString fromJson<QString>(const Json& json);

Json toJson(Time time);
template <>
Time fromJson<Time>(const Json& json);

Json toJson(Duration duration); ///< ISO 8601, or `never`.
template <>
Duration fromJson<Duration>(const Json& json);

Json toJson(const Address& address);
template <>
Address fromJson<Address>(const Json& json);

/// Null, strings, booleans, int64 and finite doubles are plain JSON; the rest is `{"type": "guid", "value": "..."}`.
Json valueToJson(const Value& value);
template <>
Value fromJson<Value>(const Json& json);

Json toJson(const Properties& properties);
template <>
Properties fromJson<Properties>(const Json& json);

/// The body is `body` (text), `bodyBase64` (other data) or `bodyAmqp` (any other sections, in Base64).
/// `headAmqp` is there only if the fields cannot express the head, as with an id that is not a string.
Json toJson(const Message& message);
template <>
Message fromJson<Message>(const Json& json);

Json toJson(const ReceivedMessage& received); ///< The message's and the stamp's fields in one object.
template <>
ReceivedMessage fromJson<ReceivedMessage>(const Json& json);

Json toJson(const TrafficRecord& record);
template <>
TrafficRecord fromJson<TrafficRecord>(const Json& json);

Json toJson(const Rule& rule);
template <>
Rule fromJson<Rule>(const Json& json);

Json toJson(const RuleTest& test);
template <>
RuleTest fromJson<RuleTest>(const Json& json);

Json toJson(const AccessPolicy& policy); ///< The two keys are optional, and left out when empty.
template <>
AccessPolicy fromJson<AccessPolicy>(const Json& json);

/// Only the settings that differ from Azure's defaults.
Json settingsToJson(EntityKind kind, const EntitySettings& settings);
EntitySettings settingsFromJson(EntityKind kind, const Json& json);

/// A subscription without a `rules` key gets `$Default`; an empty list means no rules.
Json toJson(const EntityDescription& entity);
template <>
EntityDescription fromJson<EntityDescription>(const Json& json);

Json toJson(const EntityCounts& counts);
template <>
EntityCounts fromJson<EntityCounts>(const Json& json);

Json toJson(const EntityInfo& info);
template <>
EntityInfo fromJson<EntityInfo>(const Json& json);

Json toJson(const ApplyReport& report);
template <>
ApplyReport fromJson<ApplyReport>(const Json& json);

/// Declares toJson() and fromJson() for a struct; model/json_form.h defines them.
#define BUSBAR_DECLARE_JSON(Type)                                                                                      \
    Json toJson(const Type& value);                                                                                    \
    template <>                                                                                                        \
    auto fromJson<Type>(const Json& json) -> Type /* NOLINT(bugprone-macro-parentheses): it is a type */

template <typename List>
Json listToJson(const List& items)
{
    Json list = Json::array();
    for (const auto& item : items) {
        list.push_back(toJson(item));
    }
    return list;
}

void requireArray(const Json& json);
void requireObject(const Json& json);

template <typename T>
std::vector<T> listFromJson(const Json& json)
{
    requireArray(json);
    std::vector<T> items;
    for (const Json& item : json) {
        items.push_back(fromJson<T>(item));
    }
    return items;
}

/// Reads an object's fields. A null field counts as absent.
class JsonFields {
public:
    explicit JsonFields(const Json& object);

    const Json* find(const char* key);

    template <typename T>
    std::optional<T> optional(const char* key)
    {
        return read<T>(key, fromJson<T>);
    }

    template <typename T>
    T required(const char* key)
    {
        std::optional<T> value = optional<T>(key);
        if (!value) {
            failMissing(key);
        }
        return std::move(*value);
    }

    template <typename T>
    std::vector<T> list(const char* key)
    {
        return read<std::vector<T>>(key, listFromJson<T>).value_or(std::vector<T>());
    }

    /// Throws for a key that nothing asked for: a misspelt key must not pass for a default.
    void refuseOthers() const;

    [[noreturn]] static void failMissing(const char* key);

private:
    template <typename T>
    std::optional<T> read(const char* key, T (*convert)(const Json&))
    {
        const Json* field = find(key);
        try {
            return field ? std::optional<T>(convert(*field)) : std::nullopt;
        } catch (const Error& error) {
            throw error.within(key);
        }
    }

    const Json& m_object;
    std::vector<const char*> m_asked;
};

} // namespace busbar
