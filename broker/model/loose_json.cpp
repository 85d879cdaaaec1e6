#include "model/loose_json.h"

namespace busbar {

const Json* findMember(const Json& object, QLatin1String name)
{
    requireObject(object);
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
        if (!value.is_null() && name.compare(QLatin1String(key.data(), std::ssize(key)), Qt::CaseInsensitive) == 0) {
            return &value;
        }
    }
    return nullptr;
}

QString memberText(const Json& value)
{
    return value.is_string() ? fromJson<QString>(value) : QString::fromUtf8(printJson(value));
}

} // namespace busbar
