#pragma once

#include "rules/router.h"

namespace busbar::rules {

/// What a rule can name after `sys.`.
struct SystemProperty {
    /// What `SET` does to it.
    enum class Setting : quint8 {
        Refused,
        Overwrites,
        OnlyIfUnset, ///< Later statements read the new value, but a receiver sees the sender's, if there is one.
    };

    QString name; ///< `Label`
    Value sample; ///< A value of its type.
    Setting setting = Setting::Refused;
    std::optional<QString> Message::* text = nullptr;           ///< Where a text property is kept.
    Value (*compute)(const Message&, const Arrival&) = nullptr; ///< How any other is read.

    Value read(const Message& message, const Arrival& arrival) const;
};

std::span<const SystemProperty> systemProperties();

/// Null if there is none. Letter case does not matter.
const SystemProperty* findSystemProperty(QStringView name);

/// The value of `sys.State`, a .NET enumeration that no constant can be compared with.
const Value& activeState();

} // namespace busbar::rules
