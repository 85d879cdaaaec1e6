#pragma once

#include "client/control_transport.h"

/// Pieces of a call to the control API: its route, its body, and the reading of its answer.
namespace busbar::client {

/// For work that grows with a backlog.
inline constexpr Duration bulkPatience = std::chrono::hours(1);

/// Slashes are encoded too, so that no name can be taken for a path's `..`.
inline QString percentEncoded(const QString& text)
{
    return QString::fromLatin1(QUrl::toPercentEncoding(text));
}

inline QString routeTo(const QString& route, const Address& address)
{
    return route + '/' + percentEncoded(address.path());
}

inline std::function<Json()> fixedBody(const Json& json)
{
    return [json] { return json; };
}

template <typename T>
std::function<Json()> bodyOf(const T& value)
{
    return [value] { return toJson(value); };
}

template <typename T>
std::function<Json()> listBody(const char* key, const std::vector<T>& items)
{
    return [key, items] { return Json{{key, listToJson(items)}}; };
}

template <typename T>
std::function<std::vector<T>(const Json&)> listField(const char* key)
{
    return [key](const Json& json) { return JsonFields(json).list<T>(key); };
}

template <typename T>
std::function<T(const Json&)> field(const char* key)
{
    return [key](const Json& json) { return JsonFields(json).required<T>(key); };
}

inline Done readNothing(const Json&)
{
    return {};
}

} // namespace busbar::client
