#pragma once

#include "rules/syntax.h"

/// The shapes of clause that the index, the analysis and the linter can reason about.
namespace busbar::rules {

/// The value of a literal or of a bound parameter.
std::optional<Value> constantOf(const Node& node);

/// A clause that tests one property against nothing but constants: `a = 1`, `1 < a`, `a IN (1, 2)`, `a IS NULL`.
struct PropertyTest {
    const Node* property = nullptr;
    std::vector<Value> constants;
};

std::optional<PropertyTest> propertyTestOf(const Node& clause);

/// `=`, `IN` or a correlation field: true only if the property equals one of the constants.
bool demandsEquality(const Node& clause);

/// A text, a number or a boolean. Values that are equal have the same key.
using ValueKey = std::variant<QString, double, bool>;

/// Nothing for the other types, and for the numbers that round or fail when they meet a literal.
std::optional<ValueKey> keyOf(const Value& value);

/// The members of an AND or OR, with those of nested groups of its kind; for any other node, the node itself.
std::vector<const Node*> membersOf(NodeKind group, const Node& condition);

bool contains(const Node& tree, NodeKind kind);

/// Whether the outcome is the same for every message.
bool isConstant(const Node& tree);

/// Whether the filter is constant and true, as `1=1` is.
bool matchesEverything(const Node& filter);

/// The properties that are named below the node, each once, in the order of the text.
std::vector<const Node*> propertiesIn(const Node& tree);

/// Calls `visit(clause, underNot)` for each condition that is not AND, OR or NOT. `underNot` tells whether an odd
/// number of NOTs stands above it.
template <typename Visit>
void forEachClause(const Node& condition, const Visit& visit, bool underNot = false)
{
    if (!isLogical(condition.kind)) {
        visit(condition, underNot);
        return;
    }
    for (const Node& member : condition.operands) {
        forEachClause(member, visit, underNot != (condition.kind == NodeKind::Not));
    }
}

} // namespace busbar::rules
