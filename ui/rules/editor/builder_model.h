#pragma once

#include "rules/syntax.h"

/// What the visual builder shows, without any widget: groups of rows, and what their fields mean.
namespace busbar::ui::builder {

enum class Operator : quint8 {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Like,
    NotLike,
    IsNull,
    IsNotNull,
    Exists,
    Missing,
    Set,
    Remove,
    Sql, ///< What the others cannot express: the row's value is its whole text.
};

enum class ValueType : quint8 { Text, Number, Boolean, Property, Expression };

/// One condition or statement, as typed.
struct Row {
    QString property; ///< As fieldText() writes it.
    Operator op = Operator::Equal;
    QString value; ///< Text has no quotes. A list has commas, and quotes only around an item that needs them.
    ValueType type = ValueType::Text;

    bool isBlank() const { return property.isEmpty() && value.isEmpty(); }
    bool operator==(const Row&) const = default;
};

enum class Junction : quint8 { All, Any, None, NotAll };

struct Group;
using Member = std::variant<Row, Group>;

/// A filter or a part of one. An action is one group of rows. A filter without members matches every message.
struct Group {
    Junction junction = Junction::All;
    std::vector<Member> members;
    bool operator==(const Group& other) const;
};

/// A group that lies deeper than this becomes a row of SQL.
inline constexpr int maxDepth = 3;

/// What the row, or the group's first unfinished row, lacks; empty if nothing.
QString problemOf(const Row& row);
QString problemOf(const Group& group);

bool takesValue(Operator op);
bool takesList(Operator op);

/// `event-kind`, `sys.Label`: a name as people write it, with brackets only where it would be misread.
QString fieldText(const rules::PropertyName& property);
rules::PropertyName propertyIn(const QString& fieldText);

QString listText(const QStringList& items);

std::optional<QString> propertySql(const QString& text); ///< Empty for a blank field.
std::optional<QString> valueSql(const Row& row);         ///< Empty if the value is not of the row's type.

/// The tree of `text`, if it is a single condition of that kind.
std::optional<rules::Node> parsedAs(rules::NodeKind kind, const QString& text);
ValueType typeOfNode(const rules::Node& node);

/// Empty for a value that only a parameter can carry.
std::optional<ValueType> typeOf(const Value& value);

/// The type that the row's value looks like.
ValueType guessType(const Row& row);

} // namespace busbar::ui::builder
