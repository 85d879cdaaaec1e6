#include "topology/arm/functions.h"

#include <QSet>

namespace busbar::topology::arm {
namespace {

qint64 lengthOf(const Datum& value)
{
    switch (value.type()) {
    case Datum::Type::Null:
        return 0;
    case Datum::Type::Text:
        return value.text().size();
    case Datum::Type::Object:
        return std::ssize(value.members());
    default:
        return std::ssize(value.list());
    }
}

Datum joinedLists(Call& call, const Datum::List& lists)
{
    Datum::List items;
    for (const Datum& list : lists) {
        std::ranges::copy(call.list(list), std::back_inserter(items));
    }
    return items;
}

Datum concatenate(Call& call)
{
    if (call[0].is(Datum::Type::List)) {
        return joinedLists(call, call.arguments());
    }
    QString text;
    for (const Datum& part : call.arguments()) {
        text += call.printed(part);
    }
    return text;
}

/// Of the first argument, a text or a list. The bounds may lie outside it.
Datum slice(Call& call, qint64 from, qint64 to)
{
    from = std::clamp<qint64>(from, 0, lengthOf(call[0]));
    to = std::clamp(to, from, lengthOf(call[0]));
    if (call[0].is(Datum::Type::Text)) {
        call.budget().spendText(to - from);
        return call[0].text().sliced(from, to - from);
    }
    call.budget().spend(to - from);
    return Datum::List(call[0].list().begin() + from, call[0].list().begin() + to);
}

Datum single(Call& call, qint64 index)
{
    Datum part = slice(call, index, index + 1);
    if (part.is(Datum::Type::Text)) {
        return part;
    }
    return part.list().empty() ? Datum() : part.list().front();
}

enum class From : quint8 { Start, End };

qint64 positionOf(Call& call, From from, Qt::CaseSensitivity sensitivity)
{
    if (call[0].is(Datum::Type::Text)) {
        const QString& text = call[0].text();
        const QString sought = call.printed(call[1]);
        call.payForSearch(text, sought);
        return from == From::Start ? text.indexOf(sought, 0, sensitivity) : text.lastIndexOf(sought, sensitivity);
    }
    QStringList identities;
    for (const Datum& item : call.list(call[0])) {
        identities += call.identity(item);
    }
    const QString sought = call.identity(call[1]);
    return from == From::Start ? identities.indexOf(sought) : identities.lastIndexOf(sought);
}

Datum containsItem(Call& call)
{
    if (call[0].is(Datum::Type::Object)) {
        return itemOf(call[0], call[1], call.budget()).has_value();
    }
    return positionOf(call, From::Start, Qt::CaseSensitive) >= 0;
}

Datum tryGet(Call& call)
{
    Datum value = call[0];
    for (std::size_t index = 1; index < call.count(); ++index) {
        value = itemOf(call.read(value), call[index], call.budget()).value_or(Datum());
    }
    return value;
}

enum class Merge : quint8 { Shallow, Deep };

/// A later member replaces an earlier one of that name in any letter case; a deep merge joins them if both are objects.
Datum merged(Call& call, const Datum::List& objects, Merge merge)
{
    const Budget::Level level(call.budget());
    Datum::Members members;
    QHash<QString, std::size_t> positions;
    for (const Datum& object : objects) {
        for (const auto& [name, value] : call.members(object)) {
            const QString key = name.toCaseFolded();
            if (!positions.contains(key)) {
                positions.insert(key, members.size());
                members.emplace_back(name, value);
                continue;
            }
            Datum& earlier = members[positions.value(key)].second;
            const bool joins = merge == Merge::Deep && earlier.is(Datum::Type::Object) && value.is(Datum::Type::Object);
            earlier = joins ? merged(call, {earlier, value}, merge) : value;
        }
    }
    return members;
}

Datum unionOf(Call& call)
{
    if (call[0].is(Datum::Type::Object)) {
        return merged(call, call.arguments(), Merge::Deep);
    }
    Datum::List items;
    QSet<QString> seen;
    for (const Datum& list : call.arguments()) {
        for (const Datum& item : call.list(list)) {
            if (const QString identity = call.identity(item); !seen.contains(identity)) {
                seen.insert(identity);
                items.push_back(item);
            }
        }
    }
    return items;
}

Datum intersectionOf(Call& call)
{
    QHash<QString, std::size_t> seenIn; // How many of the lists so far have it.
    for (std::size_t index = 0; index < call.count(); ++index) {
        for (const Datum& item : call.list(call[index])) {
            std::size_t& lists = seenIn[call.identity(item)];
            lists += lists == index ? 1 : 0;
        }
    }
    Datum::List items;
    std::ranges::copy_if(call[0].list(), std::back_inserter(items),
                         [&](const Datum& item) { return seenIn.take(call.identity(item)) == call.count(); });
    return items;
}

Datum createObject(Call& call)
{
    if (call.count() % 2 != 0) {
        fail("The last name has no value.");
    }
    Datum::Members members;
    for (std::size_t index = 0; index < call.count(); index += 2) {
        members.emplace_back(call.text(call[index]), call.arguments()[index + 1]);
    }
    return members;
}

Datum::Members sortedMembers(Call& call)
{
    Datum::Members members = call.members(call[0]);
    std::ranges::stable_sort(members, [](const auto& first, const auto& second) {
        return first.first.compare(second.first, Qt::CaseInsensitive) < 0;
    });
    return members;
}

Datum itemsOfObject(Call& call)
{
    Datum::List items;
    for (const auto& [name, value] : sortedMembers(call)) {
        call.budget().spend(8);
        items.emplace_back(Datum::Members{{"key", name}, {"value", value}});
    }
    return items;
}

Datum keysOfObject(Call& call)
{
    Datum::List keys;
    for (const auto& member : sortedMembers(call)) {
        keys.emplace_back(member.first);
    }
    return keys;
}

Datum rangeOfNumbers(Call& call)
{
    const qint64 start = call[0].integer();
    const qint64 count = call[1].integer();
    if (count < 0 || count > maxRange || start > std::numeric_limits<qint32>::max()) {
        call[1].refuse(QString("A range has 0 to %1 numbers of 32 bits.").arg(maxRange));
    }
    call.budget().spend(count);
    Datum::List numbers;
    for (qint64 offset = 0; offset < count; ++offset) {
        numbers.emplace_back(start + offset);
    }
    return numbers;
}

Datum asList(Call& call)
{
    return call[0].is(Datum::Type::List) ? call[0] : Datum(call.arguments());
}

constexpr std::array onCollections{
    Function{"length", 1, 1, [](Call& call) -> Datum { return lengthOf(call[0]); }},
    Function{"empty", 1, 1, [](Call& call) -> Datum { return lengthOf(call[0]) == 0; }},
    Function{"concat", 1, Function::many, concatenate},
    Function{"flatten", 1, 1, [](Call& call) { return joinedLists(call, call.list(call[0])); }},
    Function{"take", 2, 2, [](Call& call) { return slice(call, 0, call[1].integer()); }},
    Function{"skip", 2, 2, [](Call& call) { return slice(call, call[1].integer(), lengthOf(call[0])); }},
    Function{"first", 1, 1, [](Call& call) { return single(call, 0); }},
    Function{"last", 1, 1, [](Call& call) { return single(call, lengthOf(call[0]) - 1); }},
    Function{"contains", 2, 2, containsItem},
    Function{"indexof", 2, 2, [](Call& call) -> Datum { return positionOf(call, From::Start, Qt::CaseInsensitive); }},
    Function{"lastindexof", 2, 2, [](Call& call) -> Datum { return positionOf(call, From::End, Qt::CaseInsensitive); }},
    Function{"tryget", 2, Function::many, tryGet},
    Function{"union", 1, Function::many, unionOf},
    Function{"intersection", 1, Function::many, intersectionOf},
    Function{"shallowmerge", 1, 1, [](Call& call) { return merged(call, call.list(call[0]), Merge::Shallow); }},
    Function{"array", 1, 1, asList},
    Function{"createarray", 0, Function::many, [](Call& call) -> Datum { return call.arguments(); }},
    Function{"createobject", 0, Function::many, createObject},
    Function{"items", 1, 1, itemsOfObject},
    Function{"objectkeys", 1, 1, keysOfObject},
    Function{"range", 2, 2, rangeOfNumbers},
};

} // namespace

std::span<const Function> collectionFunctions()
{
    return onCollections;
}

} // namespace busbar::topology::arm
