#include "ui/rules/editor/builder_model.h"

#include "rules/parser.h"
#include "rules/printer.h"

#include <QObject>
#include <QRegularExpression>

namespace busbar::ui::builder {
namespace {

using rules::Language;
using rules::Node;
using rules::NodeKind;

/// The type that `text` has when it is read as SQL.
std::optional<ValueType> typeAsSql(const QString& text)
{
    const std::optional<Node> comparison = parsedAs(NodeKind::Equal, "x = " + text);
    return comparison ? std::optional(typeOfNode(comparison->operands.back())) : std::nullopt;
}

QStringList itemsOf(const Row& row)
{
    if (!takesList(row.op)) {
        return {row.value};
    }
    static const QRegularExpression item(R"(\s*'((?:[^']|'')*)'\s*(?=,|\z)|[^,]+)");
    QStringList items;
    for (const QRegularExpressionMatch& match : item.globalMatch(row.value)) {
        if (match.hasCaptured(1)) {
            items.append(match.captured(1).replace("''", "'"));
        } else if (const QString plain = match.captured().trimmed(); !plain.isEmpty()) {
            items.append(plain);
        }
    }
    return items;
}

std::optional<QString> itemSql(const QString& item, ValueType type)
{
    if (type == ValueType::Text) {
        return rules::printLiteral(item);
    }
    if (type == ValueType::Property) {
        return propertySql(item);
    }
    if (typeAsSql(item) != type) {
        return {};
    }
    return type == ValueType::Boolean ? item.trimmed().toUpper() : item.trimmed();
}

} // namespace

bool Group::operator==(const Group& other) const = default;

std::optional<Node> parsedAs(NodeKind kind, const QString& text)
{
    std::optional<Node> tree = rules::parse(text, Language::Filter).tree;
    return tree && tree->kind == kind ? std::move(tree) : std::nullopt;
}

ValueType typeOfNode(const Node& node)
{
    if (node.kind == NodeKind::Property) {
        return ValueType::Property;
    }
    return typeOf(rules::literalOf(node).value_or(Null())).value_or(ValueType::Expression);
}

std::optional<QString> propertySql(const QString& text)
{
    return text.trimmed().isEmpty() ? std::nullopt : std::optional(rules::print(propertyIn(text)));
}

std::optional<QString> valueSql(const Row& row)
{
    if (row.type == ValueType::Expression) {
        const bool sound = takesList(row.op) ? parsedAs(NodeKind::In, "x IN (" + row.value + ")").has_value()
                                             : typeAsSql(row.value).has_value();
        return sound ? std::optional(row.value.trimmed()) : std::nullopt;
    }
    QStringList items;
    for (const QString& item : itemsOf(row)) {
        const std::optional<QString> sql = itemSql(item, row.type);
        if (!sql) {
            return {};
        }
        items.append(*sql);
    }
    return items.isEmpty() ? std::nullopt : std::optional(items.join(", "));
}

QString problemOf(const Row& row)
{
    if (row.isBlank() || row.op == Operator::Sql) {
        return {};
    }
    if (!propertySql(row.property)) {
        return QObject::tr("The row with the value '%1' needs a property.").arg(row.value);
    }
    if (!takesValue(row.op) || valueSql(row)) {
        return {};
    }
    if (row.value.trimmed().isEmpty()) {
        return QObject::tr("The row for %1 needs a value.").arg(row.property);
    }
    if (row.type == ValueType::Boolean) {
        return QObject::tr("In the row for %1, '%2' is neither true nor false.").arg(row.property, row.value);
    }
    const QString expected = row.type == ValueType::Number ? QObject::tr("a number") : QObject::tr("a value");
    return QObject::tr("In the row for %1, '%2' is not %3.").arg(row.property, row.value, expected);
}

QString problemOf(const Group& group)
{
    for (const Member& member : group.members) {
        if (QString problem = std::visit([](const auto& item) { return problemOf(item); }, member);
            !problem.isEmpty()) {
            return problem;
        }
    }
    return {};
}

bool takesValue(Operator op)
{
    return op <= Operator::NotLike || op == Operator::Set || op == Operator::Sql;
}

bool takesList(Operator op)
{
    return op == Operator::In || op == Operator::NotIn;
}

QString fieldText(const rules::PropertyName& property)
{
    const QString plain = (property.scope == rules::Scope::System ? "sys." : "") + property.name;
    const rules::PropertyName read = propertyIn(plain);
    return !plain.isEmpty() && read.scope == property.scope && read.name == property.name ? plain
                                                                                          : rules::print(property);
}

rules::PropertyName propertyIn(const QString& fieldText)
{
    const std::optional<Node> test = parsedAs(NodeKind::IsNull, fieldText + " IS NULL");
    return test ? test->operands.front().property : rules::PropertyName{rules::Scope::User, fieldText.trimmed()};
}

QString listText(const QStringList& items)
{
    QStringList written;
    for (const QString& item : items) {
        const bool plain = !item.isEmpty() && item == item.trimmed() && !item.contains(',') && !item.startsWith('\'');
        written.append(plain ? item : *rules::printLiteral(item));
    }
    return written.join(", ");
}

std::optional<ValueType> typeOf(const Value& value)
{
    if (std::holds_alternative<QString>(value)) {
        return ValueType::Text;
    }
    if (std::holds_alternative<bool>(value)) {
        return ValueType::Boolean;
    }
    const bool isNumber = !std::holds_alternative<Null>(value) && rules::printLiteral(value);
    return isNumber ? std::optional(ValueType::Number) : std::nullopt;
}

ValueType guessType(const Row& row)
{
    if (row.value.startsWith('@')) {
        return ValueType::Expression;
    }
    static const QRegularExpression code(R"(^0\d)"); // 007 names something; it counts nothing.
    const QStringList items = itemsOf(row);
    for (const ValueType type : {ValueType::Number, ValueType::Boolean}) {
        if (!items.isEmpty() && std::ranges::all_of(items, [&](const QString& item) {
                return typeAsSql(item) == type && !item.contains(code);
            })) {
            return type;
        }
    }
    return ValueType::Text;
}

} // namespace busbar::ui::builder
