#include "rules/parser.h"

#include "rules/token_reader.h"

#include <algorithm>
#include <cmath>

namespace busbar::rules {

namespace {

/// Bounds the recursion. Parentheses that balance within Azure's length limit never reach it.
constexpr int maxNesting = maxTextLength / 2;

Precedence tighterThan(Precedence precedence)
{
    return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

/// Climbs precedence levels. A parenthesis may open a value or a condition, so expression() returns either and each
/// operator checks what it got; that needs no backtracking. The functions that recurse fill a node in place, which
/// keeps their stack frames small.
class Parser {
public:
    Parser(const QString& text, Language language) : m_tokens(text, language) {}

    Node filter()
    {
        Node root;
        condition(root, Precedence::Or);
        if (!m_tokens.atEnd()) {
            m_tokens.refuse(u"AND, OR or the end of the filter");
        }
        return root;
    }

    Node action()
    {
        Node root{NodeKind::Action};
        const qsizetype begin = m_tokens.peek().range.begin;
        do {
            statement(root.operands.emplace_back());
            m_tokens.accept(u";");
        } while (!m_tokens.atEnd());
        root.range = m_tokens.rangeFrom(begin);
        return root;
    }

private:
    void statement(Node& node)
    {
        const qsizetype begin = m_tokens.peek().range.begin;
        node.kind = m_tokens.sees(u"SET") ? NodeKind::Set : NodeKind::Remove;
        if (!m_tokens.accept(u"SET") && !m_tokens.accept(u"REMOVE")) {
            m_tokens.refuse(u"SET or REMOVE");
        }
        property(node.operands.emplace_back());
        if (node.kind == NodeKind::Set) {
            m_tokens.expect(u"=");
            valueOperand(node);
        }
        node.range = m_tokens.rangeFrom(begin);
    }

    void condition(Node& node, Precedence loosest)
    {
        expression(node, loosest);
        requireCondition(node);
    }

    void requireCondition(const Node& node) const
    {
        if (!isCondition(node.kind)) {
            m_tokens.refuse(u"a comparison such as = TRUE, IN, LIKE or IS NULL");
        }
    }

    void valueOperand(Node& parent) { expression(parent.operands.emplace_back(), Precedence::Sum); }

    void expression(Node& node, Precedence loosest)
    {
        if (++m_nesting > maxNesting) {
            refuseNesting();
        }
        const qsizetype begin = m_tokens.peek().range.begin;
        prefix(node, loosest);
        while (const std::optional<NodeKind> kind = nextOperator(node, loosest)) {
            infix(node, *kind);
            node.range = m_tokens.rangeFrom(begin);
        }
        --m_nesting;
    }

    [[noreturn]] void refuseNesting() const
    {
        throw Refusal(m_tokens.peek().range, QString("This is nested more than %1 levels deep.").arg(maxNesting));
    }

    void prefix(Node& node, Precedence loosest)
    {
        const qsizetype begin = m_tokens.peek().range.begin;
        const bool allowsConditions = loosest <= Precedence::Test;
        if (m_tokens.accept(u"(")) {
            expression(node, allowsConditions ? Precedence::Or : Precedence::Sum);
            m_tokens.expect(u")");
            return;
        }
        if (allowsConditions && m_tokens.accept(u"NOT")) {
            node.kind = NodeKind::Not;
            condition(node.operands.emplace_back(), Precedence::Not);
        } else if (allowsConditions && m_tokens.accept(u"EXISTS")) {
            node.kind = NodeKind::Exists;
            m_tokens.expect(u"(");
            property(node.operands.emplace_back());
            m_tokens.expect(u")");
        } else if (m_tokens.sees(u"+") || m_tokens.sees(u"-")) {
            node.kind = m_tokens.take().value == u'+' ? NodeKind::Plus : NodeKind::Minus;
            expression(node.operands.emplace_back(), Precedence::Sign);
        } else if (m_tokens.peek().kind == TokenKind::Name && m_tokens.sees(u"(", 1)) {
            openCall(node);
            if (node.kind == NodeKind::Lookup) {
                valueOperand(node);
            }
            m_tokens.expect(u")");
        } else {
            atom(node, allowsConditions);
        }
        node.range = m_tokens.rangeFrom(begin);
    }

    /// The operator that follows, if it binds tightly enough and can take `left`.
    std::optional<NodeKind> nextOperator(const Node& left, Precedence loosest) const
    {
        using enum NodeKind;
        static constexpr std::pair<QStringView, NodeKind> operators[]{
            {u"OR", Or},          {u"AND", And},     {u"=", Equal},
            {u"<>", NotEqual},    {u"!=", NotEqual}, {u"<", Less},
            {u"<=", LessOrEqual}, {u">", Greater},   {u">=", GreaterOrEqual},
            {u"IN", In},          {u"NOT", In},      {u"LIKE", Like},
            {u"IS", IsNull},      {u"+", Add},       {u"-", Subtract},
            {u"*", Multiply},     {u"/", Divide},    {u"%", Remainder}};
        for (const auto& [word, kind] : operators) {
            if (m_tokens.sees(word) && precedenceOf(kind) >= loosest && isLogical(kind) == isCondition(left.kind)) {
                return kind == In && m_tokens.sees(u"LIKE", 1) && m_tokens.sees(u"NOT") ? Like : kind;
            }
        }
        return std::nullopt;
    }

    static void makeFirstOperand(Node& node, NodeKind kind)
    {
        Node parent{kind};
        parent.operands.push_back(std::move(node));
        node = std::move(parent);
    }

    void infix(Node& node, NodeKind kind)
    {
        makeFirstOperand(node, kind);
        if (isLogical(kind)) {
            while (m_tokens.accept(kind == NodeKind::And ? QStringView(u"AND") : QStringView(u"OR"))) {
                condition(node.operands.emplace_back(), tighterThan(precedenceOf(kind)));
            }
        } else if (kind == NodeKind::In) {
            inList(node);
        } else if (kind == NodeKind::Like) {
            likePattern(node);
        } else if (kind == NodeKind::IsNull) {
            nullTest(node);
        } else {
            m_tokens.take();
            expression(node.operands.emplace_back(), tighterThan(precedenceOf(kind)));
        }
    }

    void inList(Node& node)
    {
        node.negated = m_tokens.accept(u"NOT");
        if (!m_tokens.accept(u"IN")) {
            m_tokens.refuse(u"IN or LIKE");
        }
        m_tokens.expect(u"(");
        do {
            valueOperand(node);
        } while (m_tokens.accept(u","));
        if (!m_tokens.accept(u")")) {
            m_tokens.refuse(u"',' or ')'");
        }
    }

    void likePattern(Node& node)
    {
        node.negated = m_tokens.accept(u"NOT");
        m_tokens.expect(u"LIKE");
        valueOperand(node);
        if (m_tokens.accept(u"ESCAPE")) {
            valueOperand(node);
        }
    }

    void nullTest(Node& node)
    {
        const Node& subject = node.operands[0];
        const bool parenthesised = m_tokens.rangeFrom(subject.range.begin) != subject.range;
        if (subject.kind != NodeKind::Property || parenthesised) {
            throw Refusal(m_tokens.peek().range, "IS NULL must come right after a property's name.");
        }
        m_tokens.take();
        node.negated = m_tokens.accept(u"NOT");
        if (!m_tokens.accept(u"NULL")) {
            m_tokens.refuse(u"NULL or NOT NULL");
        }
    }

    void openCall(Node& node)
    {
        const Token& name = m_tokens.take();
        m_tokens.take();
        const QString function = name.value.toLower();
        if (function != u"newid" && function != u"property" && function != u"p") {
            throw Refusal(name.range,
                          QString("There is no function %1(). Azure has only newid() and property().").arg(name.value));
        }
        node.kind = function == u"newid" ? NodeKind::NewId : NodeKind::Lookup;
    }

    void atom(Node& node, bool allowsConditions)
    {
        const Token& token = m_tokens.peek();
        if (isName(token)) {
            property(node);
            return;
        }
        if (token.kind == TokenKind::Parameter) {
            node = parameterNode(token.value);
        } else if (token.kind == TokenKind::String) {
            node.value = token.value;
        } else if (token.kind == TokenKind::Number) {
            node.value = number(token);
        } else if (m_tokens.sees(u"TRUE") || m_tokens.sees(u"FALSE")) {
            node.value = m_tokens.sees(u"TRUE");
        } else if (!m_tokens.sees(u"NULL")) {
            m_tokens.refuse(allowsConditions ? QStringView(u"a condition") : QStringView(u"a value"));
        }
        m_tokens.take();
    }

    static Value number(const Token& token)
    {
        if (std::ranges::all_of(token.value, [](QChar character) { return character.isDigit(); })) {
            bool fits = false;
            const qint64 integer = token.value.toLongLong(&fits);
            if (!fits) {
                throw Refusal(token.range, "This integer does not fit in 64 bits.");
            }
            return integer;
        }
        const double real = token.value.toDouble();
        if (std::isinf(real)) {
            throw Refusal(token.range, "This number is too large for a double.");
        }
        return real;
    }

    static bool isName(const Token& token)
    {
        return token.kind == TokenKind::Name || token.kind == TokenKind::BracketedName ||
               token.kind == TokenKind::QuotedName;
    }

    const Token& name()
    {
        if (!isName(m_tokens.peek())) {
            m_tokens.refuse(u"a property's name");
        }
        return m_tokens.take();
    }

    void property(Node& node)
    {
        const Token& first = name();
        PropertyName result{Scope::User, first.value};
        if (m_tokens.accept(u".")) {
            const QString scope = first.value.toLower();
            result = {scope == u"sys" ? Scope::System : Scope::User, name().value};
            if (scope != u"sys" && scope != u"user") {
                throw Refusal(m_tokens.rangeFrom(first.range.begin),
                              QString("'%1' is not a scope: only sys and user are. A name with a dot needs brackets, "
                                      "and rules cannot read the body.")
                                  .arg(first.value));
            }
        }
        node = propertyNode(std::move(result));
        node.range = m_tokens.rangeFrom(first.range.begin);
    }

    TokenReader m_tokens;
    int m_nesting = 0;
};

} // namespace

Parsed parse(const QString& text, Language language)
{
    if (text.size() > maxTextLength) {
        const QString message = QString("The text has %1 characters, and Azure allows %2.");
        return {{}, Diagnostic{{maxTextLength, text.size()}, message.arg(text.size()).arg(maxTextLength)}};
    }
    try {
        Parser parser(text, language);
        return {language == Language::Filter ? parser.filter() : parser.action()};
    } catch (const Refusal& refusal) {
        return {{}, refusal.diagnostic};
    }
}

} // namespace busbar::rules
