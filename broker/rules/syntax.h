#pragma once

#include "model/value.h"
#include "rules/tokens.h"

#include <optional>

namespace busbar::rules {

struct SystemProperty;

enum class Scope : quint8 { User, System };

struct PropertyName {
    Scope scope = Scope::User;
    QString name;

    /// Equal for two spellings of one property.
    QString key() const { return (scope == Scope::System ? u's' : u'u') + name.toCaseFolded(); }
};

/// The comments name each kind's operands.
enum class NodeKind : quint8 {
    // Values
    Constant,
    Parameter,
    Property,
    NewId,
    Lookup, ///< `property(name)`: name
    Plus,   ///< value
    Minus,  ///< value
    Add,    ///< left, right; and so for the next four
    Subtract,
    Multiply,
    Divide,
    Remainder,

    // Conditions
    Equal, ///< left, right; and so for the next five
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Correlates, ///< One field of a correlation filter, which no text parses to: property, constant
    In,         ///< value, one or more items
    Like,       ///< value, pattern, and perhaps the escape
    IsNull,     ///< property
    Exists,     ///< property
    Not,        ///< condition
    And,        ///< two or more conditions
    Or,         ///< two or more conditions

    // Actions
    Set,    ///< property, value
    Remove, ///< property
    Action, ///< one or more statements
};

/// A filter, an action, or any part of one. To build a tree for print(), ranges and `system` may be left empty.
struct Node {
    NodeKind kind = NodeKind::Constant;
    std::vector<Node> operands;
    bool negated = false;                   ///< `NOT IN`, `NOT LIKE`, `IS NOT NULL`
    Value value;                            ///< A constant's; a parameter's once it is bound.
    PropertyName property;                  ///< A property's; for a parameter, its name with the `@`.
    Range range;                            ///< Without any parentheses around the node.
    const SystemProperty* system = nullptr; ///< For a `sys.` property that exists.
};

Node constantNode(Value value);
Node propertyNode(PropertyName property);
Node parameterNode(const QString& name);

/// `And` or `Or` of one or more conditions; a single one is returned as it is.
Node joined(NodeKind kind, std::vector<Node> conditions);

bool isCondition(NodeKind kind);
bool isComparison(NodeKind kind); ///< `Equal` to `GreaterOrEqual`
bool isOrdering(NodeKind kind);   ///< `Less` to `GreaterOrEqual`
bool isArithmetic(NodeKind kind); ///< `Add` to `Remainder`
bool isLogical(NodeKind kind);    ///< `Not`, `And`, `Or`

/// How tightly operators bind, loosest first.
enum class Precedence : quint8 { Or, And, Not, Test, Sum, Product, Sign, Atom };
Precedence precedenceOf(NodeKind kind);

/// `<>`, `+`, `AND`, `LIKE`; empty for a kind that is no operator.
QString symbolOf(NodeKind kind);

/// The value of a constant or of a signed number, which the tree holds as a sign and a constant.
std::optional<Value> literalOf(const Node& node);

/// Calls `visit` for the node and everything below it, in the order of the text.
template <typename Tree, typename Visit>
void forEachNode(Tree& node, const Visit& visit)
{
    visit(node);
    for (Tree& operand : node.operands) {
        forEachNode(operand, visit);
    }
}

} // namespace busbar::rules
