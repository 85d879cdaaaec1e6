#include "rules/printer.h"

#include "rules/numbers.h"
#include "rules/system_properties.h"

#include <QLocale>

#include <cmath>

namespace busbar::rules {

namespace {

/// Appends to one string, so that deep trees cost neither time nor much stack.
class Printer {
public:
    QString text() const { return m_text; }

    void write(const Node& node)
    {
        if (node.operands.empty()) {
            m_text += leaf(node);
        } else if (node.kind == NodeKind::Action) {
            list(node.operands, u"; ", Precedence::Or);
        } else if (node.kind == NodeKind::Set || node.kind == NodeKind::Remove) {
            m_text += symbolOf(node.kind) + u' ';
            list(node.operands, u" = ", Precedence::Sum);
        } else if (node.kind == NodeKind::Lookup || node.kind == NodeKind::Exists) {
            m_text += node.kind == NodeKind::Lookup ? "property" : "EXISTS";
            enclosed(node.operands);
        } else if (precedenceOf(node.kind) == Precedence::Sign) {
            m_text += symbolOf(node.kind);
            operand(node.operands[0], Precedence::Sign);
        } else if (node.kind == NodeKind::Not) {
            negation(node.operands[0]);
        } else {
            infix(node);
        }
    }

private:
    static QString leaf(const Node& node)
    {
        switch (node.kind) {
        case NodeKind::Constant:
            return printLiteral(node.value).value_or(toText(node.value));
        case NodeKind::Parameter:
            return node.property.name;
        case NodeKind::Property:
            return print(node.property);
        case NodeKind::NewId:
            return "newid()";
        default:
            return {};
        }
    }

    void negation(const Node& inner)
    {
        // `NOT a = 1` means the same without its parentheses, but is easily misread.
        const bool bare = inner.kind == NodeKind::Not || inner.kind == NodeKind::Exists;
        m_text += u"NOT ";
        operand(inner, bare ? Precedence::Not : Precedence::Atom);
    }

    void infix(const Node& node)
    {
        const Precedence own = precedenceOf(node.kind);
        const auto tighter = static_cast<Precedence>(static_cast<int>(own) + 1);
        const auto rest = std::span(node.operands).subspan(1);
        operand(node.operands[0], isArithmetic(node.kind) ? own : tighter);
        if (node.kind == NodeKind::IsNull) {
            m_text += node.negated ? " IS NOT NULL" : " IS NULL";
            return;
        }
        const QString symbol = spacedSymbol(node);
        m_text += symbol;
        if (node.kind == NodeKind::In) {
            enclosed(rest);
        } else {
            list(rest, node.kind == NodeKind::Like ? QStringView(u" ESCAPE ") : symbol, tighter);
        }
    }

    static QString spacedSymbol(const Node& node)
    {
        return (node.negated ? " NOT " : " ") + symbolOf(node.kind) + u' ';
    }

    void operand(const Node& node, Precedence loosest)
    {
        if (precedenceOf(node.kind) < loosest) {
            enclosed({&node, 1});
        } else {
            write(node);
        }
    }

    void enclosed(std::span<const Node> nodes)
    {
        m_text += u'(';
        list(nodes, u", ", Precedence::Or);
        m_text += u')';
    }

    void list(std::span<const Node> nodes, QStringView separator, Precedence loosest)
    {
        for (const Node& node : nodes) {
            if (&node != nodes.data()) {
                m_text += separator;
            }
            operand(node, loosest);
        }
    }

    QString m_text;
};

QString shortened(const QString& text)
{
    constexpr qsizetype longest = 60;
    return text.size() > longest ? text.left(longest) + u'…' : text;
}

} // namespace

QString print(const Node& node)
{
    Printer printer;
    printer.write(node);
    return printer.text();
}

QString print(const PropertyName& property)
{
    const QString name =
        isPlainName(property.name) ? property.name : u'[' + QString(property.name).replace(u']', "]]") + u']';
    return property.scope == Scope::System ? "sys." + name : name;
}

std::optional<QString> printLiteral(const Value& value)
{
    if (const auto* text = std::get_if<QString>(&value)) {
        return u'\'' + QString(*text).replace(u'\'', "''") + u'\'';
    }
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? "TRUE" : "FALSE";
    }
    if (const auto* real = std::get_if<double>(&value); real && std::isfinite(*real)) {
        const QString digits = QString::number(*real, 'g', QLocale::FloatingPointShortest);
        return digits.contains(u'.') || digits.contains(u'e') ? digits : digits + ".0";
    }
    // The smallest integer has no literal, because its digits alone are out of range.
    if (const std::optional<qint64> integer = integerOf(value); integer > std::numeric_limits<qint64>::min()) {
        return QString::number(*integer);
    }
    return std::holds_alternative<Null>(value) ? std::optional<QString>("NULL") : std::nullopt;
}

QString describe(const Value& value)
{
    if (std::holds_alternative<Null>(value)) {
        return "null";
    }
    if (const auto* text = std::get_if<QString>(&value)) {
        return "the text " + *printLiteral(shortened(*text));
    }
    if (value == activeState()) {
        return "the state Active";
    }
    QString type = describeType(value);
    if (!type.startsWith(u"a ")) {
        return type;
    }
    const QString described = "the " + type.sliced(2) + u' ' + shortened(printLiteral(value).value_or(toText(value)));
    const bool plainNumber = std::holds_alternative<qint64>(value) || std::holds_alternative<double>(value);
    return type == u"a number" && !plainNumber ? described + " (" + typeName(value) + u')' : described;
}

QString describeType(const Value& value)
{
    static const QHash<QString, QString> types{
        {"null", "null"},   {"string", "text"},        {"bool", "a boolean"},        {"char", "a character"},
        {"guid", "a GUID"}, {"datetime", "a date"},    {"datetimeoffset", "a date"}, {"timespan", "a time span"},
        {"uri", "a URI"},   {"binary", "binary data"}, {"amqp", "an AMQP value"}};
    return value == activeState() ? "a message state" : types.value(typeName(value), "a number");
}

} // namespace busbar::rules
