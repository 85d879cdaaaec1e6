#include "rules/changes.h"

#include <QHash>
#include <QSet>

namespace busbar::rules {

namespace {

template <typename Stored, typename Field>
std::optional<Value> fieldValue(const std::optional<Field>& field)
{
    return field ? std::optional<Value>(Stored(*field)) : std::nullopt;
}

/// By text as well, because NaN does not equal itself.
bool isSameValue(const std::optional<Value>& left, const std::optional<Value>& right)
{
    return left == right || (left && right && left->index() == right->index() && toText(*left) == toText(*right));
}

QHash<QString, const Value*> valuesByName(const Properties& properties)
{
    QHash<QString, const Value*> values;
    for (const Property& property : properties) {
        values.insert(property.name, values.value(property.name, &property.value));
    }
    return values;
}

} // namespace

std::vector<PropertyChange> changesBetween(const Message& before, const Message& after)
{
    std::vector<PropertyChange> changes;
    const auto note = [&](PropertyChange change) {
        if (!isSameValue(change.before, change.after)) {
            changes.push_back(std::move(change));
        }
    };
    for (const TextField& field : textFields) {
        note({{Scope::System, field.azureName},
              fieldValue<QString>(before.*field.member),
              fieldValue<QString>(after.*field.member)});
    }
    note({{Scope::System, "TimeToLive"}, fieldValue<Ticks>(before.timeToLive), fieldValue<Ticks>(after.timeToLive)});
    note({{Scope::System, "ScheduledEnqueueTimeUtc"},
          fieldValue<Time>(before.scheduledEnqueueTime),
          fieldValue<Time>(after.scheduledEnqueueTime)});

    const auto had = valuesByName(before.properties);
    const auto has = valuesByName(after.properties);
    for (const Property& property : before.properties) {
        const Value* kept = has.value(property.name);
        note({{Scope::User, property.name}, property.value, kept ? std::optional(*kept) : std::nullopt});
    }
    for (const Property& property : after.properties) {
        if (!had.contains(property.name)) {
            note({{Scope::User, property.name}, std::nullopt, property.value});
        }
    }
    return changes;
}

std::vector<PropertyChange> lastingChanges(const Message& before, const Message& after, const Message& again)
{
    QSet<QString> varying;
    for (const PropertyChange& change : changesBetween(again, after)) {
        varying.insert(change.property.key());
    }
    std::vector<PropertyChange> changes = changesBetween(before, after);
    std::erase_if(changes, [&](const PropertyChange& change) {
        return varying.contains(change.property.key()) && change.before && change.after &&
               change.before->index() == change.after->index();
    });
    return changes;
}

} // namespace busbar::rules
