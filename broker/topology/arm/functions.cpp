#include "topology/arm/functions.h"

#include <QHash>
#include <QtNumeric>

namespace busbar::topology::arm {
namespace {

int compareArguments(Call& call)
{
    if (call[0].is(Datum::Type::Text)) {
        return call.text(call[0]).compare(call.text(call[1]));
    }
    const qint64 left = call[0].integer();
    const qint64 right = call[1].integer();
    return static_cast<int>(left > right) - static_cast<int>(left < right);
}

Datum calculate(Call& call, bool (*overflows)(qint64, qint64, qint64*))
{
    qint64 result = 0;
    if (overflows(call[0].integer(), call[1].integer(), &result)) {
        fail("The result does not fit in 64 bits.");
    }
    return result;
}

qint64 divisor(Call& call)
{
    const qint64 number = call[1].integer();
    if (number == 0 || (number == -1 && call[0].integer() == std::numeric_limits<qint64>::min())) {
        call[1].refuse(QString("Cannot divide by %1.").arg(number));
    }
    return number;
}

std::pair<qint64, qint64> extremes(Call& call)
{
    std::vector<qint64> numbers;
    for (const Datum& item : call[0].is(Datum::Type::List) ? call.list(call[0]) : call.arguments()) {
        numbers.push_back(call.read(item).integer());
    }
    if (numbers.empty()) {
        call[0].refuse("The list is empty.");
    }
    return {std::ranges::min(numbers), std::ranges::max(numbers)};
}

Datum toFlag(Call& call)
{
    return call[0].is(Datum::Type::Integer) ? call[0].integer() != 0 : call[0].flag();
}

constexpr std::array logicAndNumbers{
    Function{"true", 0, 0, [](Call&) -> Datum { return true; }},
    Function{"false", 0, 0, [](Call&) -> Datum { return false; }},
    Function{"null", 0, 0, [](Call&) { return Datum(); }},
    Function{"bool", 1, 1, toFlag},
    Function{"not", 1, 1, [](Call& call) -> Datum { return !call[0].flag(); }},
    Function{"equals", 2, 2, [](Call& call) -> Datum { return call.identity(call[0]) == call.identity(call[1]); }},
    Function{"less", 2, 2, [](Call& call) -> Datum { return compareArguments(call) < 0; }},
    Function{"lessorequals", 2, 2, [](Call& call) -> Datum { return compareArguments(call) <= 0; }},
    Function{"greater", 2, 2, [](Call& call) -> Datum { return compareArguments(call) > 0; }},
    Function{"greaterorequals", 2, 2, [](Call& call) -> Datum { return compareArguments(call) >= 0; }},
    Function{"int", 1, 1, [](Call& call) -> Datum { return call[0].integer(); }},
    Function{"add", 2, 2, [](Call& call) { return calculate(call, qAddOverflow<qint64>); }},
    Function{"sub", 2, 2, [](Call& call) { return calculate(call, qSubOverflow<qint64>); }},
    Function{"mul", 2, 2, [](Call& call) { return calculate(call, qMulOverflow<qint64>); }},
    Function{"div", 2, 2, [](Call& call) -> Datum { return call[0].integer() / divisor(call); }},
    Function{"mod", 2, 2, [](Call& call) -> Datum { return call[0].integer() % divisor(call); }},
    Function{"min", 1, Function::many, [](Call& call) -> Datum { return extremes(call).first; }},
    Function{"max", 1, Function::many, [](Call& call) -> Datum { return extremes(call).second; }},
};

} // namespace

const Datum& Call::read(const Datum& value)
{
    addAssumptions(m_assumed, value.assumptions());
    return value.available();
}

const QString& Call::text(const Datum& value)
{
    m_budget.spendText(read(value).text().size());
    return value.text();
}

const Datum::List& Call::list(const Datum& value)
{
    m_budget.spend(std::ssize(read(value).list()));
    return value.list();
}

const Datum::Members& Call::members(const Datum& value)
{
    for (const auto& member : read(value).members()) {
        m_budget.spendText(member.first.size());
    }
    return value.members();
}

QString Call::printed(const Datum& value)
{
    switch (read(value).type()) {
    case Datum::Type::Null:
        return {};
    case Datum::Type::Flag:
        return value.flag() ? "True" : "False";
    case Datum::Type::Text:
        return text(value);
    default:
        return QString::fromUtf8(printJson(value.toJson(m_budget, m_assumed)));
    }
}

QString Call::identity(const Datum& value)
{
    return QString::fromUtf8(printJson(value.toJson(m_budget, m_assumed, Datum::Order::ByName)));
}

void Call::payForSearch(const QString& text, const QString& sought)
{
    m_budget.spendText(qint64(text.size()) * (1 + sought.size() / 8));
}

const Function* findFunction(const QString& name)
{
    static const QHash<QString, const Function*> byName = [] {
        QHash<QString, const Function*> all;
        for (const std::span<const Function> group : {std::span<const Function>(logicAndNumbers), textFunctions(),
                                                      collectionFunctions(), lambdaFunctions(), standInFunctions()}) {
            for (const Function& function : group) {
                all.insert(function.name, &function);
            }
        }
        return all;
    }();
    return byName.value(name);
}

void requireArguments(const QString& function, std::size_t count, std::size_t fewest, std::size_t most)
{
    if (count < fewest || count > most) {
        fail(QString("%1() has too %2 arguments.").arg(function, count < fewest ? "few" : "many"));
    }
}

std::optional<Datum> itemOf(const Datum& container, const Datum& key, Budget& budget)
{
    std::optional<Datum> item;
    if (container.available().is(Datum::Type::List)) {
        if (const qint64 index = key.integer(); index >= 0 && index < std::ssize(container.list())) {
            item = container.list()[static_cast<std::size_t>(index)].assuming(container.assumptions());
        }
    } else if (container.is(Datum::Type::Object)) {
        budget.spendText(key.text().size());
        item = container.find(key.text());
    }
    return item ? std::optional(item->assuming(key.assumptions())) : std::nullopt;
}

} // namespace busbar::topology::arm
