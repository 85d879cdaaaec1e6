#include "rules/clauses.h"

#include "rules/evaluator.h"
#include "rules/numbers.h"

#include <QSet>

#include <algorithm>
#include <cmath>

namespace busbar::rules {

std::optional<Value> constantOf(const Node& node)
{
    return node.kind == NodeKind::Parameter ? node.value : literalOf(node);
}

std::optional<PropertyTest> propertyTestOf(const Node& clause)
{
    if (!isCondition(clause.kind) || isLogical(clause.kind)) {
        return std::nullopt;
    }
    const bool reversed = isComparison(clause.kind) && clause.operands[1].kind == NodeKind::Property;
    PropertyTest test{&clause.operands[reversed ? 1 : 0]};
    if (test.property->kind != NodeKind::Property) {
        return std::nullopt;
    }
    for (const Node& operand : clause.operands) {
        if (&operand == test.property) {
            continue;
        }
        std::optional<Value> constant = constantOf(operand);
        if (!constant) {
            return std::nullopt;
        }
        test.constants.push_back(std::move(*constant));
    }
    return test;
}

bool demandsEquality(const Node& clause)
{
    return clause.kind == NodeKind::Equal || clause.kind == NodeKind::Correlates ||
           (clause.kind == NodeKind::In && !clause.negated);
}

std::optional<ValueKey> keyOf(const Value& value)
{
    if (const auto* text = std::get_if<QString>(&value)) {
        return *text;
    }
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag;
    }
    const auto* real = std::get_if<double>(&value);
    if (real ? !std::isnan(*real) : integerOf(value).has_value()) {
        return realOf(value);
    }
    return std::nullopt;
}

std::vector<const Node*> membersOf(NodeKind group, const Node& condition)
{
    if (condition.kind != group) {
        return {&condition};
    }
    std::vector<const Node*> members;
    for (const Node& operand : condition.operands) {
        std::ranges::copy(membersOf(group, operand), std::back_inserter(members));
    }
    return members;
}

bool contains(const Node& tree, NodeKind kind)
{
    bool found = false;
    forEachNode(tree, [&](const Node& node) { found = found || node.kind == kind; });
    return found;
}

bool isConstant(const Node& tree)
{
    return !contains(tree, NodeKind::Property) && !contains(tree, NodeKind::Lookup) && !contains(tree, NodeKind::NewId);
}

bool matchesEverything(const Node& filter)
{
    return isConstant(filter) && Evaluator({}, {}).verdictOf(filter) == Verdict::True;
}

std::vector<const Node*> propertiesIn(const Node& tree)
{
    std::vector<const Node*> properties;
    QSet<QString> keys;
    forEachNode(tree, [&](const Node& node) {
        if (node.kind == NodeKind::Property && !keys.contains(node.property.key())) {
            keys.insert(node.property.key());
            properties.push_back(&node);
        }
    });
    return properties;
}

} // namespace busbar::rules
