#pragma once

#include "rules/analysis/problem.h"
#include "rules/router.h"

#include <functional>

namespace busbar::rules {

struct Example {
    Message message;
    QString words; ///< `with depot = 77 but without region`; empty if no property matters.
};

/// Properties and their values; an empty one is absent.
using Choices = std::vector<std::pair<const Node*, std::optional<Value>>>;

/// Puts the choices into a message and into words.
Example exampleOf(const Choices& choices);

struct SearchOptions {
    /// Has the last word on an example, by routing it.
    std::function<bool(const Message&)> confirms;
    Arrival arrival;
    std::vector<PropertyName> distinctBy; ///< Any two examples differ in one of these.
    std::size_t limit = 1;
};

struct SearchResult {
    std::vector<Example> examples;
    bool isImpossible = false; ///< Proven: no message meets the demands. With no example either, it is undecided.
};

/// Looks for messages that meet all of a problem's demands. It spends `budget` by the operand evaluated, and gives up
/// when none is left.
SearchResult search(const Problem& problem, const SearchOptions& options, qint64& budget);

/// The reason to give when a search is undecided.
QString whyUndecided(const Problem& problem);

} // namespace busbar::rules
