#include "ui/rules/editor/builder_text.h"

#include "model/overloaded.h"
#include "rules/parser.h"
#include "rules/printer.h"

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

} // namespace busbar::ui::builder
