#include "rules/syntax.h"

#include "rules/system_properties.h"

#include <map>

namespace busbar::rules {

Node constantNode(Value value)
{
    return {.kind = NodeKind::Constant, .value = std::move(value)};
}

Node propertyNode(PropertyName property)
{
    const SystemProperty* system = property.scope == Scope::System ? findSystemProperty(property.name) : nullptr;
    return {.kind = NodeKind::Property, .property = std::move(property), .system = system};
}

Node parameterNode(const QString& name)
{
    return {.kind = NodeKind::Parameter, .property = {Scope::User, name}};
}

Node joined(NodeKind kind, std::vector<Node> conditions)
{
    return conditions.size() == 1 ? std::move(conditions.front()) : Node{kind, std::move(conditions)};
}

bool isCondition(NodeKind kind)
{
    return kind >= NodeKind::Equal && kind <= NodeKind::Or;
}

bool isComparison(NodeKind kind)
{
    return kind >= NodeKind::Equal && kind <= NodeKind::GreaterOrEqual;
}

bool isOrdering(NodeKind kind)
{
    return kind >= NodeKind::Less && kind <= NodeKind::GreaterOrEqual;
}

bool isArithmetic(NodeKind kind)
{
    return kind >= NodeKind::Add && kind <= NodeKind::Remainder;
}

bool isLogical(NodeKind kind)
{
    return kind >= NodeKind::Not && kind <= NodeKind::Or;
}

Precedence precedenceOf(NodeKind kind)
{
    using enum NodeKind;
    switch (kind) {
    case Or:
        return Precedence::Or;
    case And:
        return Precedence::And;
    case Not:
        return Precedence::Not;
    case Add:
    case Subtract:
        return Precedence::Sum;
    case Multiply:
    case Divide:
    case Remainder:
        return Precedence::Product;
    case Plus:
    case Minus:
        return Precedence::Sign;
    default:
        return isCondition(kind) ? Precedence::Test : Precedence::Atom;
    }
}

QString symbolOf(NodeKind kind)
{
    using enum NodeKind;
    static const std::map<NodeKind, QString> symbols{{Plus, "+"},
                                                     {Minus, "-"},
                                                     {Add, "+"},
                                                     {Subtract, "-"},
                                                     {Multiply, "*"},
                                                     {Divide, "/"},
                                                     {Remainder, "%"},
                                                     {Equal, "="},
                                                     {NotEqual, "<>"},
                                                     {Less, "<"},
                                                     {LessOrEqual, "<="},
                                                     {Greater, ">"},
                                                     {GreaterOrEqual, ">="},
                                                     {Correlates, "="},
                                                     {In, "IN"},
                                                     {Like, "LIKE"},
                                                     {IsNull, "IS NULL"},
                                                     {Exists, "EXISTS"},
                                                     {Not, "NOT"},
                                                     {And, "AND"},
                                                     {Or, "OR"},
                                                     {Set, "SET"},
                                                     {Remove, "REMOVE"}};
    const auto found = symbols.find(kind);
    return found == symbols.end() ? QString() : found->second;
}

std::optional<Value> literalOf(const Node& node)
{
    if (node.kind == NodeKind::Constant) {
        return node.value;
    }
    if (precedenceOf(node.kind) != Precedence::Sign || node.operands[0].kind != NodeKind::Constant) {
        return std::nullopt;
    }
    const bool negative = node.kind == NodeKind::Minus;
    if (const auto* integer = std::get_if<qint64>(&node.operands[0].value)) {
        return negative ? -*integer : *integer;
    }
    if (const auto* real = std::get_if<double>(&node.operands[0].value)) {
        return negative ? -*real : *real;
    }
    return std::nullopt;
}

} // namespace busbar::rules
