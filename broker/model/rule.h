#pragma once

#include "model/message.h"

#include <span>

namespace busbar {

/// A SQL filter or action. Parameter names include their `@`.
struct SqlExpression {
    QString text;
    Properties parameters;
    bool operator==(const SqlExpression&) const = default;
};

/// Matches a message that equals `pattern` in each of the correlationFields and properties that the pattern sets.
struct CorrelationFilter {
    Message pattern;
    bool operator==(const CorrelationFilter&) const = default;
};

inline constexpr std::span<const TextField> correlationFields = std::span(textFields).first<8>();

/// Azure's true and false filters are the SQL filters `1=1` and `1=0`.
using Filter = std::variant<SqlExpression, CorrelationFilter>;

struct Rule {
    QString name;
    Filter filter;
    std::optional<SqlExpression> action;
    Time createdAt{}; ///< Set by the broker. Not compared, and not part of a topology.

    /// `$Default`, which a subscription gets when it is created without a rule.
    static Rule matchAll() { return {"$Default", SqlExpression{"1=1"}}; }

    bool operator==(const Rule& other) const
    {
        return name == other.name && filter == other.filter && action == other.action;
    }
};

/// A sample message and every copy that a topic must make of it.
struct RuleTest {
    struct Copy {
        QString subscription;
        bool deadLettered = false;
        std::optional<Message> message; ///< Its fields and properties after the action; not checked if empty.
        bool operator==(const Copy&) const = default;
    };

    QString name;
    Message message;
    std::vector<Copy> expected;
    bool operator==(const RuleTest&) const = default;
};

} // namespace busbar
