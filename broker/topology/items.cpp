#include "topology/items.h"

namespace busbar::topology {
namespace {

QString itemLabel(const Json& item, const QString& noun, qsizetype position)
{
    for (const char* key : {"name", "Name"}) {
        if (item.contains(key) && item[key].is_string()) {
            return QString("%1 '%2'").arg(noun, fromJson<QString>(item[key]));
        }
    }
    return QString("%1 %2").arg(noun).arg(position);
}

} // namespace

void forEachItem(const Json& list, const QString& noun, const std::function<void(const Json&)>& read)
{
    if (!list.is_null() && !list.is_array()) {
        throw Error(ErrorKind::InvalidArgument, QString("The %1s must be a list, in square brackets.").arg(noun));
    }
    qsizetype position = 0;
    for (const Json& item : list) {
        ++position;
        try {
            read(item);
        } catch (const Error& error) {
            throw error.within(itemLabel(item, noun, position));
        }
    }
}

Address addressOf(EntityKind kind, const Address& topic, const QString& name)
{
    if (name.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, "The name is empty.");
    }
    return kind == EntityKind::Subscription ? Address{topic.name, name} : Address{QString(name).replace('~', '/')};
}

} // namespace busbar::topology
