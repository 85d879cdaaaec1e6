#include "topology/loose_object.h"

namespace busbar::topology {

LooseObject::LooseObject(const Json& json)
{
    if (!json.is_null() && !json.is_object()) {
        throw Error(ErrorKind::InvalidArgument, "Expected an object, in curly brackets.");
    }
    for (const auto& [key, value] : json.items()) {
        if (!value.is_null()) {
            m_rest.push_back({QString::fromStdString(key), &value});
        }
    }
}

const Json& LooseObject::take(const QString& key)
{
    static const Json absent;
    const auto matches = [&](const Field& field) { return field.key.compare(key, Qt::CaseInsensitive) == 0; };
    const auto found = std::ranges::find_if(m_rest, matches);
    const Json& value = found == m_rest.end() ? absent : *found->value;
    if (std::erase_if(m_rest, matches) > 1) {
        throw Error(ErrorKind::InvalidArgument, key + " is given twice.");
    }
    return value;
}

QString LooseObject::takeText(const QString& key)
{
    const Json& value = take(key);
    try {
        return scalarText(value);
    } catch (const Error& error) {
        throw error.within(key);
    }
}

LooseObject LooseObject::takeObject(const QString& key)
{
    const Json& value = take(key);
    try {
        return LooseObject(value);
    } catch (const Error& error) {
        throw error.within(key);
    }
}

QString scalarText(const Json& json)
{
    if (json.is_structured()) {
        throw Error(ErrorKind::InvalidArgument, "Expected a single value, not a list or an object.");
    }
    if (json.is_null()) {
        return {};
    }
    return json.is_string() ? fromJson<QString>(json) : QString::fromUtf8(printJson(json));
}

} // namespace busbar::topology
