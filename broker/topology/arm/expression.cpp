#include "topology/arm/expression.h"

namespace busbar::topology::arm {
namespace {

class ExpressionParser {
public:
    ExpressionParser(QStringView text, Budget& budget) : m_text(text), m_budget(budget) {}

    Expression whole()
    {
        Expression result = expression();
        if (!next().isNull() || m_position < m_text.size()) {
            failExpecting("the end");
        }
        return result;
    }

private:
    Expression expression()
    {
        const Budget::Level level(m_budget);
        Expression result = primary();
        while (std::optional<Expression> key = nextKey()) {
            Expression item{Expression::Kind::Item};
            addOperand(item, std::move(result));
            addOperand(item, std::move(*key));
            result = std::move(item);
        }
        return result;
    }

    std::optional<Expression> nextKey()
    {
        if (accept(u'.')) {
            m_budget.spend(1);
            return Expression{.constant = name()};
        }
        if (!accept(u'[')) {
            return std::nullopt;
        }
        Expression key = expression();
        expect(u']');
        return key;
    }

    /// A chain of members deepens the tree without deepening the parser.
    static void addOperand(Expression& parent, Expression operand)
    {
        parent.depth = std::max(parent.depth, operand.depth + 1);
        if (parent.depth > maxDepth) {
            failLimit(QString("An expression is nested more than %1 deep.").arg(maxDepth));
        }
        parent.operands.push_back(std::move(operand));
    }

    Expression primary()
    {
        if (accept(u'\'')) {
            return {.constant = quoted()};
        }
        if (next().isDigit() || next() == u'-') {
            return {.constant = number()};
        }
        Expression call{.kind = Expression::Kind::Call, .function = name().toLower()};
        if (accept(u'.')) {
            call.function += u'.' + name().toLower();
        }
        expect(u'(');
        if (!accept(u')')) {
            do {
                addOperand(call, expression());
            } while (accept(u','));
            expect(u')');
        }
        return call;
    }

    QString quoted()
    {
        QString text;
        while (true) {
            const qsizetype quote = m_text.indexOf(u'\'', m_position);
            if (quote < 0) {
                failExpecting("a closing quote");
            }
            text += m_text.sliced(m_position, quote - m_position);
            m_position = quote + 1;
            if (!m_text.sliced(m_position).startsWith(u'\'')) {
                return text;
            }
            text += m_text[m_position++];
        }
    }

    qint64 number()
    {
        bool fits = false;
        const qint64 value =
            run([](QChar character) { return character.isDigit() || character == u'-'; }).toLongLong(&fits);
        if (!fits) {
            failExpecting("a whole number of at most 64 bits");
        }
        return value;
    }

    QString name()
    {
        next();
        const QStringView word =
            run([](QChar character) { return character.isLetterOrNumber() || character == u'_' || character == u'$'; });
        if (word.isEmpty()) {
            failExpecting("a name");
        }
        return word.toString();
    }

    QStringView run(bool (*belongs)(QChar))
    {
        const qsizetype start = m_position;
        while (m_position < m_text.size() && belongs(m_text[m_position])) {
            ++m_position;
        }
        return m_text.sliced(start, m_position - start);
    }

    /// Skips blanks. Null at the end.
    QChar next()
    {
        run([](QChar character) { return character.isSpace(); });
        return m_position < m_text.size() ? m_text[m_position] : QChar();
    }

    bool accept(QChar symbol)
    {
        const bool isThere = next() == symbol;
        m_position += isThere ? 1 : 0;
        return isThere;
    }

    void expect(QChar symbol)
    {
        if (!accept(symbol)) {
            failExpecting(u'\'' + QString(symbol) + u'\'');
        }
    }

    [[noreturn]] void failExpecting(const QString& expected) const
    {
        fail(QString("Expected %1 at character %2 of the expression [%3].")
                 .arg(expected, QString::number(m_position + 2), m_text.left(200)));
    }

    QStringView m_text;
    Budget& m_budget;
    qsizetype m_position = 0;
};

} // namespace

Expression parseExpression(const QString& text, Budget& budget)
{
    budget.spendText(text.size());
    if (!text.startsWith(u'[') || !text.endsWith(u']')) {
        return {.constant = text};
    }
    if (text.startsWith(u"[[")) {
        return {.constant = text.sliced(1)};
    }
    if (text.size() > maxExpressionLength) {
        failLimit(QString("An expression has more than %1 characters.").arg(maxExpressionLength));
    }
    return ExpressionParser(QStringView(text).sliced(1).chopped(1), budget).whole();
}

} // namespace busbar::topology::arm
