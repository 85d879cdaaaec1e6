#include "rules/rule_index.h"

#include "rules/like.h"
#include "rules/system_properties.h"

#include <algorithm>

namespace busbar::rules {

namespace {

struct KeyedProperty {
    const Node* property = nullptr;
    ValueKey key;

    std::pair<QString, ValueKey> identity() const { return {property->property.key(), key}; }
};

using Keys = std::vector<KeyedProperty>;

/// How many clauses of the topic mention each value of each property.
using Popularity = std::map<std::pair<QString, ValueKey>, std::size_t>;

/// The constants of a clause that can fail only on a value of a type other than theirs. Nothing for any other clause.
std::optional<Keys> predictableKeys(const Node& clause)
{
    const std::optional<PropertyTest> test = propertyTestOf(clause);
    if (!test || (test->property->system && !test->property->system->text)) {
        return std::nullopt;
    }
    Keys keys;
    if (clause.kind == NodeKind::Like) {
        return toText(test->constants[0]).size() <= maxPatternLength ? std::optional(keys) : std::nullopt;
    }
    for (const Value& constant : test->constants) {
        const std::optional<ValueKey> key = keyOf(constant);
        if (!key || (isOrdering(clause.kind) && !std::holds_alternative<double>(*key))) {
            return std::nullopt;
        }
        keys.push_back({test->property, *key});
    }
    return keys;
}

bool isPredictable(const Node& condition)
{
    return isLogical(condition.kind) ? std::ranges::all_of(condition.operands, isPredictable)
                                     : predictableKeys(condition).has_value();
}

std::size_t costOf(const Keys& keys, const Popularity& popularity)
{
    std::size_t cost = 0;
    for (const KeyedProperty& keyed : keys) {
        cost += popularity.at(keyed.identity());
    }
    return cost;
}

/// Values such that the condition is false if its properties are present, of the expected types, and have none of them.
/// Empty if there are no such values.
Keys guardOf(const Node& condition, const Popularity& popularity)
{
    Keys best;
    if (condition.kind == NodeKind::And) {
        for (const Node& member : condition.operands) {
            Keys keys = guardOf(member, popularity);
            if (!keys.empty() && (best.empty() || costOf(keys, popularity) < costOf(best, popularity))) {
                best = std::move(keys);
            }
            if (!isPredictable(member)) {
                break; // It might fail before a later member is found false.
            }
        }
    } else if (condition.kind == NodeKind::Or) {
        for (const Node& member : condition.operands) {
            const Keys keys = guardOf(member, popularity);
            if (keys.empty()) {
                return {};
            }
            best.insert(best.end(), keys.begin(), keys.end());
        }
    } else if (demandsEquality(condition)) {
        best = predictableKeys(condition).value_or(Keys());
    }
    return best;
}

template <typename Visit>
void forEachKey(const Node& filter, const Visit& visit)
{
    forEachClause(filter, [&](const Node& clause, bool) {
        for (const KeyedProperty& keyed : predictableKeys(clause).value_or(Keys())) {
            visit(clause, keyed);
        }
    });
}

void addOnce(std::vector<RulePlace>& places, RulePlace place)
{
    if (places.empty() || places.back() != place) {
        places.push_back(place);
    }
}

void appendAll(RuleIndex::Candidates& found, const std::vector<RulePlace>& places)
{
    if (!places.empty()) {
        found.append(places.data(), std::ssize(places));
    }
}

} // namespace

RuleIndex::RuleIndex(const TopicRules& topic, std::span<const RulePlace> places)
{
    Popularity popularity;
    for (const RulePlace place : places) {
        forEachKey(*topic.rule(place).filter().tree,
                   [&](const Node&, const KeyedProperty& keyed) { ++popularity[keyed.identity()]; });
    }
    for (const RulePlace place : places) {
        const Node& filter = *topic.rule(place).filter().tree;
        const Keys guard = guardOf(filter, popularity);
        if (guard.empty()) {
            m_always.push_back(place);
            continue;
        }
        const bool predictable = isPredictable(filter);
        for (const KeyedProperty& keyed : guard) {
            PropertyRules& rules = rulesOf(*keyed.property);
            addOnce(rules.byValue[keyed.key], place);
            if (!predictable) {
                addOnce(rules.ifAbsent, place);
            }
        }
        forEachKey(filter, [&](const Node& clause, const KeyedProperty& keyed) {
            // A correlation never fails, but a number in it may equal a float or a decimal, which have no key.
            if (clause.kind != NodeKind::Correlates || std::holds_alternative<double>(keyed.key)) {
                addOnce(rulesOf(*keyed.property).byExpectedType.at(keyed.key.index()), place);
            }
        });
    }
    for (const auto& [name, rules] : m_user) {
        if (!rules.ifAbsent.empty()) {
            m_needed.push_back(name);
        }
    }
}

RuleIndex::PropertyRules& RuleIndex::rulesOf(const Node& property)
{
    return property.system ? m_system[property.system] : m_user[property.property.name];
}

RuleIndex::Candidates RuleIndex::candidates(const Message& message) const
{
    Candidates found;
    for (const auto& [property, rules] : m_system) {
        rules.collect(property->read(message, {}), found);
    }
    for (const Property& property : message.properties) {
        if (const auto entry = m_user.find(property.name); entry != m_user.end()) {
            entry->second.collect(property.value, found);
        }
    }
    for (const QString& name : m_needed) {
        if (!findProperty(message.properties, name, Qt::CaseInsensitive)) {
            appendAll(found, m_user.at(name).ifAbsent);
        }
    }
    const bool needsSorting = !found.isEmpty();
    appendAll(found, m_always);
    if (needsSorting) {
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
    }
    return found;
}

void RuleIndex::PropertyRules::collect(const Value& value, Candidates& found) const
{
    if (std::holds_alternative<Null>(value)) {
        return;
    }
    const std::optional<ValueKey> key = keyOf(value);
    for (std::size_t type = 0; type < byExpectedType.size(); ++type) {
        if (!key || key->index() != type) {
            appendAll(found, byExpectedType.at(type));
        }
    }
    if (const auto entry = key ? byValue.find(*key) : byValue.end(); entry != byValue.end()) {
        appendAll(found, entry->second);
    }
}

} // namespace busbar::rules
