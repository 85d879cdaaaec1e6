#include "rules/tokens.h"

#include <QStringList>

#include <algorithm>

namespace busbar::rules {

namespace {

bool isBlank(QChar character)
{
    return QStringView(u" \t\r\n").contains(character);
}

bool isAsciiDigit(QChar character)
{
    return character >= u'0' && character <= u'9';
}

bool continuesName(QChar character)
{
    return character.isLetter() || character.isDigit() || character == u'_';
}

class Scanner {
public:
    Scanner(QStringView text, Language language) : m_text(text), m_language(language) {}

    std::vector<Token> tokens()
    {
        std::vector<Token> tokens;
        for (skip(isBlank); m_position < m_text.size(); skip(isBlank)) {
            m_start = m_position;
            tokens.push_back(next());
        }
        return tokens;
    }

private:
    QChar peek(qsizetype ahead = 0) const
    {
        return m_position + ahead < m_text.size() ? m_text[m_position + ahead] : QChar();
    }

    void skip(bool (*belongs)(QChar))
    {
        while (belongs(peek())) {
            ++m_position;
        }
    }

    Token asWritten(TokenKind kind) const
    {
        return {kind, {m_start, m_position}, m_text.sliced(m_start, m_position - m_start).toString()};
    }

    Token next()
    {
        const QChar first = peek();
        if (first.isLetter()) {
            return word();
        }
        if (isAsciiDigit(first)) {
            return number();
        }
        if (first == u'@' && peek(1).isLetter()) {
            ++m_position;
            skip(continuesName);
            return asWritten(TokenKind::Parameter);
        }
        switch (first.unicode()) {
        case u'\'':
            return delimited(TokenKind::String, u'\'');
        case u'"':
            return delimited(TokenKind::QuotedName, u'"');
        case u'[':
            return delimited(TokenKind::BracketedName, u']');
        default:
            return symbol();
        }
    }

    Token word()
    {
        skip(continuesName);
        Token token = asWritten(TokenKind::Name);
        if (keywords(m_language).contains(token.value, Qt::CaseInsensitive)) {
            token.kind = TokenKind::Keyword;
            token.value = token.value.toUpper();
        }
        return token;
    }

    Token number()
    {
        skip(isAsciiDigit);
        if (peek() == u'.' && isAsciiDigit(peek(1))) {
            ++m_position;
            skip(isAsciiDigit);
        }
        const qsizetype exponentDigits = peek(1) == u'+' || peek(1) == u'-' ? 2 : 1;
        if ((peek() == u'e' || peek() == u'E') && isAsciiDigit(peek(exponentDigits))) {
            m_position += exponentDigits;
            skip(isAsciiDigit);
        }
        return asWritten(TokenKind::Number);
    }

    Token delimited(TokenKind kind, QChar closer)
    {
        QString value;
        for (++m_position; m_position < m_text.size(); ++m_position) {
            if (peek() == closer) {
                ++m_position;
                if (peek() != closer) {
                    return {kind, {m_start, m_position}, value};
                }
            }
            value += peek();
        }
        return asWritten(TokenKind::Invalid);
    }

    Token symbol()
    {
        const QStringView rest = m_text.sliced(m_position);
        for (const QStringView pair : {u"<>", u"!=", u"<=", u">="}) {
            if (rest.startsWith(pair)) {
                m_position += 2;
                return asWritten(TokenKind::Symbol);
            }
        }
        const QChar separator = m_language == Language::Filter ? u',' : u';';
        const bool known = peek() == separator || QStringView(u"=<>+-*/%().").contains(peek());
        m_position += peek().isHighSurrogate() && peek(1).isLowSurrogate() ? 2 : 1;
        return asWritten(known ? TokenKind::Symbol : TokenKind::Invalid);
    }

    QStringView m_text;
    Language m_language;
    qsizetype m_start = 0;
    qsizetype m_position = 0;
};

} // namespace

QString positionIn(const QString& text, qsizetype offset)
{
    const QStringView before = QStringView(text).left(offset);
    const QString column = QString("column %1").arg(before.size() - before.lastIndexOf(u'\n'));
    return text.contains(u'\n') ? QString("line %1, ").arg(before.count(u'\n') + 1) + column : column;
}

QString languageName(Language language)
{
    return language == Language::Filter ? "filter" : "action";
}

std::vector<Token> tokenize(QStringView text, Language language)
{
    return Scanner(text, language).tokens();
}

const QStringList& keywords(Language language)
{
    static const QStringList filter{"AND",  "OR",     "NOT",    "IS",   "NULL",  "IN",
                                    "LIKE", "ESCAPE", "EXISTS", "TRUE", "FALSE", "BETWEEN"};
    static const QStringList action = QStringList{"SET", "REMOVE"} + filter;
    return language == Language::Filter ? filter : action;
}

bool isPlainName(QStringView name)
{
    return !name.isEmpty() && name.front().isLetter() && std::ranges::all_of(name, continuesName) &&
           !keywords(Language::Action).contains(name, Qt::CaseInsensitive);
}

} // namespace busbar::rules
