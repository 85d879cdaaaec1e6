#pragma once

#include "model/address.h"

#include <optional>

namespace busbar::ui {

/// The parts of a namespace. Entities has the overview and every queue, topic and subscription.
enum class Section { Entities, Trace, Flows, PubSub };

enum class Tab { Routing, Messages, DeadLetters, Sessions, Rules, Properties };

/// A place in a namespace.
struct Destination {
    Address entity;         ///< Empty for the overview, and outside Section::Entities.
    std::optional<Tab> tab; ///< Without one, the current tab if the entity has it, otherwise its first.
    QString item;           ///< Given to the page's reveal(), such as a rule's name.
    Section section = Section::Entities;

    /// `id` is a MessageId, or any other id that the trace finds messages by.
    static Destination trace(const QString& id = {}) { return {{}, {}, id, Section::Trace}; }
    static Destination flow(const QString& name = {}) { return {{}, {}, name, Section::Flows}; }
};

} // namespace busbar::ui
