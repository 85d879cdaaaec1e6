#pragma once

#include "model/entity.h"
#include "rules/syntax.h"

namespace busbar::rules {

struct SeenProperty {
    struct Type {
        Value sample;
        qint64 count = 0;
    };

    PropertyName property;
    qint64 count = 0;          ///< Messages that had it.
    std::vector<Type> types;   ///< The most frequent first.
    std::vector<Value> values; ///< Up to 50 different ones, the most frequent first.
};

/// The user properties and `sys.` text properties in a topic's traffic, for completion and for the linter.
/// Build it when the traffic changes, not on each keystroke.
class Vocabulary {
public:
    Vocabulary() = default;
    explicit Vocabulary(std::span<const TrafficRecord> traffic);

    qint64 messageCount() const { return m_messageCount; }

    /// `sys.` properties first, then by name.
    const std::vector<SeenProperty>& properties() const { return m_properties; }

    /// Null if no message had it.
    const SeenProperty* find(const PropertyName& property) const;

private:
    qint64 m_messageCount = 0;
    std::vector<SeenProperty> m_properties;
};

} // namespace busbar::rules
