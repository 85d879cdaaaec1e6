#include "topology/items.h"

namespace busbar::topology {
namespace {

constexpr qsizetype longestName = 260;
constexpr std::size_t mostEntities = 100'000;

QString itemLabel(const Json& item, const QString& noun, qsizetype position)
{
    for (const char* key : {"name", "Name", "Path"}) {
        if (item.contains(key) && item[key].is_string()) {
            return QString("%1 '%2'").arg(noun, fromJson<QString>(item[key]).left(longestName));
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
    if (name.size() > longestName) { // Now, since each warning and each subscription would repeat it.
        throw Error(ErrorKind::InvalidArgument, QString("The name has more than %1 characters.").arg(longestName));
    }
    return kind == EntityKind::Subscription ? Address{topic.name, name} : Address{QString(name).replace('~', '/')};
}

void addEntity(Topology& topology, const EntityDescription& entity)
{
    if (topology.entities.size() == mostEntities) {
        throw Error(ErrorKind::QuotaExceeded,
                    QString("A topology file may have at most %1 entities.").arg(mostEntities));
    }
    topology.entities.push_back(entity);
}

std::optional<qsizetype> chooseNamespace(const QStringList& names, const ReadOptions& options, Import& import)
{
    import.namespaces = names;
    const QString& wanted = options.namespaceName;
    if (names.isEmpty()) {
        import.warnings += "The file has no namespace, and so no entities.";
        return std::nullopt;
    }
    if (names.size() > 1 && wanted.isEmpty() && options.mayChooseLater) {
        return std::nullopt;
    }
    const auto isWanted = [&](const QString& name) {
        return wanted.isEmpty() || name.compare(wanted, Qt::CaseInsensitive) == 0;
    };
    if (std::ranges::count_if(names, isWanted) != 1) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("The file has the %1 '%2'%3. Choose one with --namespace.")
                        .arg(names.size() == 1 ? "namespace" : "namespaces", names.join("', '"),
                             wanted.isEmpty() ? ", and a broker serves one" : ", not '" + wanted + "'"));
    }
    const auto chosen = std::ranges::find_if(names, isWanted);
    import.namespaceName = *chosen;
    return chosen - names.begin();
}

} // namespace busbar::topology
