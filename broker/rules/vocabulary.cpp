#include "rules/vocabulary.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace busbar::rules {

namespace {

constexpr std::size_t maxSeenValues = 50;

/// Counts values under a key, and keeps the first of each key as its sample.
class Tally {
public:
    void add(const QString& key, const Value& value)
    {
        const std::size_t position = m_positions.try_emplace(key, m_entries.size()).first->second;
        if (position == m_entries.size()) {
            m_entries.push_back({value});
        }
        ++m_entries[position].count;
    }

    std::vector<SeenProperty::Type> mostFrequentFirst() const
    {
        std::vector<SeenProperty::Type> entries = m_entries;
        std::ranges::stable_sort(entries, std::greater(), &SeenProperty::Type::count);
        return entries;
    }

private:
    std::unordered_map<QString, std::size_t> m_positions;
    std::vector<SeenProperty::Type> m_entries;
};

struct Sightings {
    PropertyName property;
    qint64 count = 0;
    Tally types;
    Tally values;
};

} // namespace

Vocabulary::Vocabulary(std::span<const TrafficRecord> traffic) : m_messageCount(std::ssize(traffic))
{
    std::map<QString, Sightings> byKey;
    const auto see = [&](const PropertyName& property, const Value& value) {
        Sightings& sightings = byKey[property.key()];
        sightings.property = property;
        ++sightings.count;
        sightings.types.add(typeName(value), value);
        sightings.values.add(typeName(value) + u' ' + toText(value), value);
    };
    for (const TrafficRecord& record : traffic) {
        for (const TextField& field : textFields) {
            if (const std::optional<QString>& text = record.message.*field.member) {
                see({Scope::System, field.azureName}, *text);
            }
        }
        for (const Property& property : record.message.properties) {
            see({Scope::User, property.name}, property.value);
        }
    }
    for (const auto& [key, sightings] : byKey) {
        SeenProperty seen{sightings.property, sightings.count, sightings.types.mostFrequentFirst()};
        for (const SeenProperty::Type& entry : sightings.values.mostFrequentFirst()) {
            if (seen.values.size() < maxSeenValues) {
                seen.values.push_back(entry.sample);
            }
        }
        m_properties.push_back(std::move(seen));
    }
}

const SeenProperty* Vocabulary::find(const PropertyName& property) const
{
    const QString key = property.key();
    const auto found = std::ranges::lower_bound(m_properties, key, std::less(),
                                                [](const SeenProperty& seen) { return seen.property.key(); });
    return found != m_properties.end() && found->property.key() == key ? &*found : nullptr;
}

} // namespace busbar::rules
