#include "topology/arm/functions.h"

#include <list>
#include <map>

namespace busbar::topology::arm {
namespace {

Datum mapItems(Call& call)
{
    Datum::List items;
    for (const Datum& item : call.list(call[0])) {
        items.push_back(call.apply(1, {item, qint64(items.size())}));
    }
    return items;
}

Datum filterItems(Call& call)
{
    Datum::List items;
    for (qint64 index = 0; const Datum& item : call.list(call[0])) {
        if (call.read(call.apply(1, {item, index++})).flag()) {
            items.push_back(item);
        }
    }
    return items;
}

Datum reduceItems(Call& call)
{
    Datum total = call[1];
    for (qint64 index = 0; const Datum& item : call.list(call[0])) {
        total = call.apply(2, {total, item, index++});
    }
    return total;
}

Datum sortItems(Call& call)
{
    // Unlike std::sort, a list's stays within bounds when the lambda is no true ordering.
    const Datum::List& given = call.list(call[0]);
    std::list<Datum> items(given.begin(), given.end());
    items.sort(
        [&](const Datum& first, const Datum& second) { return call.read(call.apply(1, {first, second})).flag(); });
    return Datum::List(items.begin(), items.end());
}

Datum itemsToObject(Call& call)
{
    Datum::Members members;
    for (const Datum& item : call.list(call[0])) {
        const QString name = call.text(call.apply(1, {item}));
        members.emplace_back(name, call.count() > 2 ? call.apply(2, {item}) : item);
    }
    return members;
}

Datum groupItems(Call& call)
{
    std::map<QString, Datum::List> groups;
    for (const Datum& item : call.list(call[0])) {
        groups[call.text(call.apply(1, {item}))].push_back(item);
    }
    return Datum::Members(groups.begin(), groups.end());
}

Datum mapMembers(Call& call)
{
    Datum::Members members;
    for (const auto& [name, value] : call.members(call[0])) {
        members.emplace_back(name, call.apply(1, {value}));
    }
    return members;
}

constexpr std::array withLambdas{
    Function{"map", 2, 2, mapItems},           Function{"filter", 2, 2, filterItems},
    Function{"reduce", 3, 3, reduceItems},     Function{"sort", 2, 2, sortItems},
    Function{"toobject", 2, 3, itemsToObject}, Function{"groupby", 2, 2, groupItems},
    Function{"mapvalues", 2, 2, mapMembers},
};

} // namespace

std::span<const Function> lambdaFunctions()
{
    return withLambdas;
}

} // namespace busbar::topology::arm
