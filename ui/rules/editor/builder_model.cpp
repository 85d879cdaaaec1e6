#include "ui/rules/editor/builder_model.h"

#include "model/overloaded.h"
#include "rules/parser.h"
#include "rules/printer.h"

#include <QObject>
#include <QRegularExpression>

namespace busbar::ui::builder {
namespace {

using rules::Language;
using rules::Node;
using rules::NodeKind;

constexpr QStringView everyMessage = u"1=1";

struct Form {
    NodeKind kind;
    bool negated;
    const char* pattern; ///< %1 is the property and %2 the value.
};

/// In the order of Operator.
constexpr std::array forms{
    Form{NodeKind::Equal, false, "%1 = %2"},     Form{NodeKind::NotEqual, false, "%1 <> %2"},
    Form{NodeKind::Less, false, "%1 < %2"},      Form{NodeKind::LessOrEqual, false, "%1 <= %2"},
    Form{NodeKind::Greater, false, "%1 > %2"},   Form{NodeKind::GreaterOrEqual, false, "%1 >= %2"},
    Form{NodeKind::In, false, "%1 IN (%2)"},     Form{NodeKind::In, true, "%1 NOT IN (%2)"},
    Form{NodeKind::Like, false, "%1 LIKE %2"},   Form{NodeKind::Like, true, "%1 NOT LIKE %2"},
    Form{NodeKind::IsNull, false, "%1 IS NULL"}, Form{NodeKind::IsNull, true, "%1 IS NOT NULL"},
    Form{NodeKind::Exists, false, "EXISTS(%1)"}, Form{NodeKind::Exists, true, "NOT EXISTS(%1)"},
    Form{NodeKind::Set, false, "SET %1 = %2"},   Form{NodeKind::Remove, false, "REMOVE %1"},
};

/// The tree of `text`, if it is a single condition of that kind.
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

/// The type that `text` has when it is read as SQL.
std::optional<ValueType> typeAsSql(const QString& text)
{
    const std::optional<Node> comparison = parsedAs(NodeKind::Equal, "x = " + text);
    return comparison ? std::optional(typeOfNode(comparison->operands.back())) : std::nullopt;
}

/// SQL stays as the user wrote it: printed, `event-kind` would become a subtraction that looks deliberate.
QString valueText(const Node& node, ValueType type, const QString& source)
{
    switch (type) {
    case ValueType::Text:
        return std::get<QString>(*rules::literalOf(node));
    case ValueType::Boolean:
        return rules::print(node).toLower();
    case ValueType::Property:
        return fieldText(node.property);
    default:
        return node.range.of(source);
    }
}

Row sqlRow(const QString& text)
{
    return {{}, Operator::Sql, text};
}

Row rowOf(const Node& node, bool negated, const QString& source)
{
    const auto form = std::ranges::find_if(std::span(forms), [&](const Form& candidate) {
        return candidate.kind == node.kind && candidate.negated == negated;
    });
    const bool escapes = node.kind == NodeKind::Like && node.operands.size() > 2;
    if (form == std::span(forms).end() || escapes || node.operands.front().kind != NodeKind::Property) {
        return sqlRow(node.range.of(source));
    }
    Row row{fieldText(node.operands.front().property), static_cast<Operator>(&*form - forms.data())};
    const auto values = std::span(node.operands).subspan(1);
    if (values.empty()) {
        return row;
    }
    row.type = typeOfNode(values.front());
    if (!std::ranges::all_of(values, [&](const Node& value) { return typeOfNode(value) == row.type; })) {
        row.type = ValueType::Expression;
    }
    QStringList items;
    for (const Node& value : values) {
        items.append(valueText(value, row.type, source));
    }
    row.value = takesList(row.op) && row.type != ValueType::Expression ? listText(items) : items.join(", ");
    return row;
}

Member memberOf(const Node& node, int depth, const QString& source)
{
    const bool negates = node.kind == NodeKind::Not;
    const Node& inner = negates ? node.operands.front() : node;
    if (negates && inner.kind == NodeKind::Exists) {
        return rowOf(inner, true, source);
    }
    if (!rules::isLogical(node.kind) && node.kind != NodeKind::Action) {
        return rowOf(node, node.negated, source);
    }
    if (depth > maxDepth) {
        return sqlRow(node.range.of(source));
    }
    Group group;
    if (negates) {
        group.junction = inner.kind == NodeKind::And ? Junction::NotAll : Junction::None;
    } else if (node.kind == NodeKind::Or) {
        group.junction = Junction::Any;
    }
    const bool joins = inner.kind == NodeKind::And || inner.kind == NodeKind::Or;
    for (const Node& operand : (joins ? inner : node).operands) {
        group.members.push_back(memberOf(operand, depth + 1, source));
    }
    return group;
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

std::optional<QString> propertySql(const QString& text)
{
    return text.trimmed().isEmpty() ? std::nullopt : std::optional(rules::print(propertyIn(text)));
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

/// Empty if the value is not of the row's type.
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

struct Piece {
    QString text;
    bool joins = false; ///< It is an AND or OR, so it needs parentheses beside another piece.
};

Piece pieceOf(const Row& row)
{
    if (row.isBlank()) {
        return {};
    }
    if (row.op == Operator::Sql) {
        return {row.value, parsedAs(NodeKind::And, row.value) || parsedAs(NodeKind::Or, row.value)};
    }
    const QString pattern = forms.at(static_cast<size_t>(row.op)).pattern;
    const QString property = propertySql(row.property).value_or("?");
    return {takesValue(row.op) ? pattern.arg(property, valueSql(row).value_or("?")) : pattern.arg(property)};
}

Piece pieceOf(const Group& group, const QString& conjunction)
{
    std::vector<Piece> pieces;
    for (const Member& member : group.members) {
        Piece piece = std::visit(Overloaded{[](const Row& row) { return pieceOf(row); },
                                            [&](const Group& inner) { return pieceOf(inner, conjunction); }},
                                 member);
        if (!piece.text.isEmpty()) {
            pieces.push_back(std::move(piece));
        }
    }
    if (pieces.empty()) {
        return {};
    }
    Piece whole = pieces.front();
    if (pieces.size() > 1) {
        QStringList texts;
        for (const Piece& piece : pieces) {
            texts.append(piece.joins ? '(' + piece.text + ')' : piece.text);
        }
        const bool alternatives = group.junction == Junction::Any || group.junction == Junction::None;
        whole = {texts.join(alternatives ? " OR " : conjunction), true};
    }
    const bool negated = group.junction == Junction::None || group.junction == Junction::NotAll;
    return negated ? Piece{"NOT (" + whole.text + ')'} : whole;
}

} // namespace

bool Group::operator==(const Group& other) const = default;

Group fromText(const QString& text, Language language)
{
    if (text.trimmed().isEmpty()) {
        return language == Language::Filter ? Group{Junction::All, {Row()}} : Group();
    }
    const std::optional<Node> tree = rules::parse(text, language).tree;
    if (tree && rules::print(*tree).remove(' ') == everyMessage) {
        return {};
    }
    const Member root = tree ? memberOf(*tree, 0, text) : sqlRow(text);
    return std::holds_alternative<Group>(root) ? std::get<Group>(root) : Group{Junction::All, {root}};
}

QString toText(const Group& group, Language language)
{
    if (language == Language::Action) {
        return pieceOf(group, "; ").text;
    }
    return group.members.empty() ? everyMessage.toString() : pieceOf(group, " AND ").text;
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
