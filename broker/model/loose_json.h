#pragma once

#include "model/json.h"

/// Reading the JSON of .NET systems, which ignore the letter case of names and any member they do not know.
namespace busbar {

/// Null if the member is absent or null. Throws Error unless it is given an object.
const Json* findMember(const Json& object, QLatin1String name);

/// Throws Error, naming the member, for a wrong type.
template <typename T>
std::optional<T> readMember(const Json& object, const char* name)
{
    const Json* member = findMember(object, QLatin1String(name));
    try {
        return member ? std::optional<T>(fromJson<T>(*member)) : std::nullopt;
    } catch (const Error& error) {
        throw error.within(name);
    }
}

/// A string as it is, and anything else as its JSON.
QString memberText(const Json& value);

} // namespace busbar
