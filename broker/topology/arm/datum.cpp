#include "topology/arm/datum.h"

#include <map>

namespace busbar::topology::arm {

void addAssumptions(Assumptions& known, const Assumptions& more)
{
    constexpr qsizetype most = 8;
    if (known.isEmpty()) {
        known = more;
        return;
    }
    for (const QString& assumption : more) {
        if (known.size() < most && !known.contains(assumption)) {
            known += assumption;
        }
    }
}

struct Datum::Object {
    Members members;
    std::map<QString, std::size_t> byFoldedName;
};

Datum::Datum(List items)
{
    for (const Datum& item : items) {
        hold(item);
    }
    m_value = std::make_shared<const List>(std::move(items));
}

Datum::Datum(Members members)
{
    // Names that differ in case stay apart: they may be a correlation filter's properties.
    std::map<QString, std::size_t> byName;
    Object object;
    for (auto& [name, value] : members) {
        hold(value);
        if (const auto [known, isNew] = byName.try_emplace(name, object.members.size()); isNew) {
            object.byFoldedName.try_emplace(name.toCaseFolded(), object.members.size());
            object.members.emplace_back(name, std::move(value));
        } else {
            object.members[known->second].second = std::move(value);
        }
    }
    m_value = std::make_shared<const Object>(std::move(object));
}

void Datum::hold(const Datum& item)
{
    m_depth = std::max(m_depth, item.m_depth + 1);
    if (m_depth > maxDepth) {
        failLimit(QString("A value is nested more than %1 deep.").arg(maxDepth));
    }
}

Datum Datum::unavailable(const QString& why)
{
    Datum datum;
    datum.m_value = Failure{why};
    return datum;
}

Datum Datum::literal(const Json& json, Budget& budget)
{
    const Budget::Level level(budget);
    if (json.is_array()) {
        List items;
        for (const Json& item : json) {
            items.push_back(literal(item, budget));
        }
        return items;
    }
    if (json.is_object()) {
        Members members;
        for (const auto& [key, value] : json.items()) {
            budget.spendText(std::ssize(key));
            members.emplace_back(QString::fromStdString(key), literal(value, budget));
        }
        return members;
    }
    Datum scalar;
    if (json.is_string()) {
        budget.spendText(std::ssize(json.get_ref<const std::string&>()));
        scalar.m_value = fromJson<QString>(json);
    } else if (json.is_boolean()) {
        scalar.m_value = json.get<bool>();
    } else if (json.is_number_float()) {
        scalar.m_value = json.get<double>();
    } else if (json.is_number()) {
        scalar.m_value = fromJson<qint64>(json);
    }
    return scalar;
}

bool Datum::flag() const
{
    if (is(Type::Flag)) {
        return std::get<bool>(m_value);
    }
    const auto says = [this](QStringView word) {
        return is(Type::Text) && text().size() == word.size() && text().compare(word, Qt::CaseInsensitive) == 0;
    };
    if (!says(u"true") && !says(u"false")) {
        failExpecting("true or false");
    }
    return says(u"true");
}

qint64 Datum::integer() const
{
    if (is(Type::Integer)) {
        return std::get<qint64>(m_value);
    }
    bool isNumber = false;
    const qint64 number = is(Type::Text) && text().size() < 32 ? text().toLongLong(&isNumber) : 0;
    if (!isNumber) {
        failExpecting("a whole number");
    }
    return number;
}

const QString& Datum::text() const
{
    if (!is(Type::Text)) {
        failExpecting("text");
    }
    return std::get<QString>(m_value);
}

const Datum::List& Datum::list() const
{
    if (!is(Type::List)) {
        failExpecting("a list");
    }
    return *std::get<std::shared_ptr<const List>>(m_value);
}

const Datum::Members& Datum::members() const
{
    if (!is(Type::Object)) {
        failExpecting("an object");
    }
    return std::get<std::shared_ptr<const Object>>(m_value)->members;
}

const Datum& Datum::available() const
{
    if (is(Type::Unavailable)) {
        fail(std::get<Failure>(m_value).why);
    }
    return *this;
}

std::optional<Datum> Datum::find(const QString& name) const
{
    if (!available().is(Type::Object)) {
        return std::nullopt;
    }
    const Object& object = *std::get<std::shared_ptr<const Object>>(m_value);
    const auto found = object.byFoldedName.find(name.toCaseFolded());
    if (found == object.byFoldedName.cend()) {
        return std::nullopt;
    }
    return object.members[found->second].second.assuming(m_assumptions);
}

Datum Datum::assuming(const Assumptions& more) const
{
    Datum datum = *this;
    addAssumptions(datum.m_assumptions, more);
    return datum;
}

Json Datum::toJson(Budget& budget, Assumptions& assumed, Order order) const
{
    const Budget::Level level(budget);
    addAssumptions(assumed, m_assumptions);
    switch (available().type()) {
    case Type::Flag:
        return flag();
    case Type::Integer:
        return integer();
    case Type::Real:
        return std::get<double>(m_value);
    case Type::Text:
        budget.spendText(text().size());
        return busbar::toJson(text());
    case Type::List: {
        Json items = Json::array();
        for (const Datum& item : list()) {
            items.push_back(item.toJson(budget, assumed, order));
        }
        return items;
    }
    case Type::Object: {
        Members ordered = members();
        if (order == Order::ByName) {
            std::ranges::sort(ordered, {}, &Members::value_type::first);
        }
        Json::object_t object; // Its operator[] would search it for each member.
        object.reserve(ordered.size());
        for (const auto& [name, value] : ordered) {
            budget.spendText(name.size());
            object.emplace_back(name.toStdString(), value.toJson(budget, assumed, order));
        }
        return object;
    }
    default:
        return nullptr;
    }
}

void Datum::refuse(const QString& message) const
{
    fail(m_assumptions.isEmpty() ? message : message + " This is after assuming " + m_assumptions.join(", ") + '.');
}

void Datum::failExpecting(const char* expected) const
{
    static constexpr std::array names{"null", "a boolean", "a number", "a fraction", "text", "a list", "an object"};
    refuse(QString("Expected %1, but found %2.").arg(expected, names.at(available().m_value.index())));
}

} // namespace busbar::topology::arm
