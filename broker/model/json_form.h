#pragma once

#include "model/json.h"

/// JSON forms that are written once and serve both directions. A header declares the form of a struct:
///
///     BUSBAR_DECLARE_JSON(Cursor);
///
/// and one source file lists its fields:
///
///     BUSBAR_DEFINE_JSON(Cursor)
///     {
///         field.required("next", it.next);
///         field("last", it.last);
///     }
///
/// An empty optional is left out. An absent key keeps the member's default, and an unknown one is an error.
/// An enum needs `QStringList namesOf(Enum)`, in the order of its values.
namespace busbar::json_form {

template <typename T, template <typename...> class Template>
inline constexpr bool is = false;
template <typename... Arguments, template <typename...> class Template>
inline constexpr bool is<Template<Arguments...>, Template> = true;

qsizetype indexAmong(const QStringList& names, const Json& json);
double number(const Json& json);

template <typename T>
Json write(const T& value)
{
    if constexpr (std::is_enum_v<T>) {
        return toJson(namesOf(value).at(static_cast<qsizetype>(value)));
    } else if constexpr (std::is_arithmetic_v<T>) {
        return value;
    } else if constexpr (std::is_same_v<T, QByteArray>) {
        return value.toBase64().toStdString();
    } else if constexpr (is<T, std::vector> && !std::is_same_v<T, Properties>) {
        Json list = Json::array();
        for (const auto& item : value) {
            list.push_back(write(item));
        }
        return list;
    } else {
        return toJson(value);
    }
}

template <typename T>
T read(const Json& json)
{
    if constexpr (std::is_enum_v<T>) {
        return static_cast<T>(indexAmong(namesOf(T()), json));
    } else if constexpr (std::is_same_v<T, double>) {
        return number(json);
    } else if constexpr (std::is_same_v<T, QByteArray>) {
        return std::get<QByteArray>(parseValue("binary", fromJson<QString>(json)));
    } else if constexpr (is<T, std::optional>) {
        return read<typename T::value_type>(json);
    } else if constexpr (is<T, std::vector> && !std::is_same_v<T, Properties>) {
        requireArray(json);
        T list;
        for (const Json& item : json) {
            list.push_back(read<typename T::value_type>(item));
        }
        return list;
    } else {
        return fromJson<T>(json);
    }
}

struct Writer {
    Json object = Json::object();

    template <typename T>
    void operator()(const char* key, const T& member)
    {
        if constexpr (!is<T, std::optional>) {
            object[key] = write(member);
        } else if (member) {
            object[key] = write(*member);
        }
    }

    void required(const char* key, const auto& member) { (*this)(key, member); }
};

struct Reader {
    JsonFields fields;

    template <typename T>
    bool operator()(const char* key, T& member)
    {
        const Json* found = fields.find(key);
        try {
            if (found) {
                member = read<T>(*found);
            }
        } catch (const Error& error) {
            throw error.within(key);
        }
        return found != nullptr;
    }

    void required(const char* key, auto& member)
    {
        if (!(*this)(key, member)) {
            JsonFields::failMissing(key);
        }
    }
};

} // namespace busbar::json_form

#define BUSBAR_DEFINE_JSON(Type)                                                                                       \
    static void fieldsOf##Type(auto& field, auto& it);                                                                 \
    Json toJson(const Type& value)                                                                                     \
    {                                                                                                                  \
        json_form::Writer writer;                                                                                      \
        fieldsOf##Type(writer, value);                                                                                 \
        return std::move(writer.object);                                                                               \
    }                                                                                                                  \
    template <>                                                                                                        \
    auto fromJson<Type>(const Json& json) -> Type /* NOLINT(bugprone-macro-parentheses): it is a type */               \
    {                                                                                                                  \
        json_form::Reader reader{JsonFields(json)};                                                                    \
        Type value;                                                                                                    \
        fieldsOf##Type(reader, value);                                                                                 \
        reader.fields.refuseOthers();                                                                                  \
        return value;                                                                                                  \
    }                                                                                                                  \
    static void fieldsOf##Type(auto& field, auto& it)
