#include "rules/action.h"

#include "model/error.h"
#include "rules/dotnet.h"
#include "rules/system_properties.h"

#include <algorithm>

namespace busbar::rules {

namespace {

auto isNamed(const QString& name)
{
    return [&name](const Property& property) { return property.name.compare(name, Qt::CaseInsensitive) == 0; };
}

} // namespace

Failure filterFailure(const QString& description)
{
    return {"FilterException", description};
}

ActionRun::ActionRun(const QString& ruleName, const Message& original, const Arrival& arrival)
    : m_original(original), m_arrival(arrival), m_copy(original)
{
    static const QString name = ruleNameProperty.toString();
    userSlot(name) = ruleName;
}

ActionRun::ActionRun(const Message& original, const Arrival& arrival)
    : m_original(original), m_arrival(arrival), m_copy(original), m_repairs(true)
{
}

void ActionRun::run(std::span<const Node> statements)
{
    try {
        for (const Node& statement : statements) {
            execute(statement);
        }
    } catch (const Error& error) {
        m_failure = Failure{"RuleActionException", error.message()};
    }
}

Message ActionRun::takeDelivered()
{
    for (const SystemProperty& property : systemProperties()) {
        if (!m_repairs && property.text && m_original.*property.text &&
            (property.setting == SystemProperty::Setting::OnlyIfUnset || !(m_copy.*property.text))) {
            m_copy.*property.text = m_original.*property.text;
        }
    }
    return std::move(m_copy);
}

void ActionRun::execute(const Node& statement)
{
    const Node& target = statement.operands[0];
    if (statement.kind == NodeKind::Remove) {
        if (target.property.scope == Scope::System) {
            dotnet::fail(QString("A system property cannot be removed. The system property specified was '%1'.\r\n"
                                 "Parameter name: name")
                             .arg(target.property.name));
        }
        std::erase_if(m_copy.properties, isNamed(target.property.name));
        return;
    }
    const Value value = evaluator().value(statement.operands[1]).value_or(Null());
    if (target.system) {
        setSystem(*target.system, dotnet::convert(value, target.system->sample));
    } else {
        Value& slot = userSlot(target.property.name);
        slot = m_repairs && std::holds_alternative<QString>(slot) ? value : dotnet::convert(value, slot);
    }
}

void ActionRun::setSystem(const SystemProperty& property, const Value& value)
{
    if (property.text) {
        const auto* text = std::get_if<QString>(&value);
        m_copy.*property.text = text ? std::optional(*text) : std::nullopt;
        if (property.text == &Message::sessionId) {
            m_copy.partitionKey = m_copy.sessionId;
        }
    } else if (const auto* span = std::get_if<Ticks>(&value)) {
        if (*span <= Ticks::zero()) {
            dotnet::fail("The time to live must be positive.");
        }
        m_copy.timeToLive = std::max(std::chrono::floor<Duration>(*span), Duration(1));
    } else if (const auto* time = std::get_if<Time>(&value)) {
        m_copy.scheduledEnqueueTime = *time;
    }
}

Value& ActionRun::userSlot(const QString& name)
{
    const auto found = std::ranges::find_if(m_copy.properties, isNamed(name));
    return found == m_copy.properties.end() ? m_copy.properties.emplace_back(Property{name}).value : found->value;
}

} // namespace busbar::rules
