#include "rules/token_reader.h"

namespace busbar::rules {

TokenReader::TokenReader(const QString& text, Language language) : m_text(text), m_tokens(tokenize(text, language))
{
    m_tokens.push_back({TokenKind::Invalid, {text.size(), text.size()}});
}

bool TokenReader::sees(QStringView word, std::size_t ahead) const
{
    const Token& token = peek(ahead);
    return (token.kind == TokenKind::Keyword || token.kind == TokenKind::Symbol) && token.value == word;
}

bool TokenReader::accept(QStringView word)
{
    const bool seen = sees(word);
    m_next += seen ? 1 : 0;
    return seen;
}

void TokenReader::expect(QStringView word)
{
    if (!accept(word)) {
        refuse(QString("'%1'").arg(word));
    }
}

void TokenReader::refuse(QStringView expected) const
{
    const Token& token = peek();
    if (atEnd()) {
        throw Refusal(token.range, QString("Expected %1, but the text ends.").arg(expected));
    }
    if (token.kind == TokenKind::Invalid) {
        throw Refusal(token.range, invalidToken());
    }
    if (const QString mistake = knownMistake(); !mistake.isEmpty()) {
        throw Refusal(token.range, mistake);
    }
    const QString written = token.range.of(m_text);
    const QString found = token.kind == TokenKind::Symbol ? u'\'' + written + u'\'' : written;
    throw Refusal(token.range, QString("Expected %1, but found %2.").arg(expected, found));
}

QString TokenReader::knownMistake() const
{
    if (sees(u"=") && QStringView(m_text).first(peek().range.begin).endsWith(u'=')) {
        return "Equality is written with one '='.";
    }
    if (sees(u"BETWEEN")) {
        return "Azure reserves BETWEEN but does not implement it: use >= and <=, or write [between] for a property.";
    }
    if (sees(u"*") && QStringView(m_text).first(peek().range.begin).endsWith(u'/')) {
        return "The rule language has no comments.";
    }
    return {};
}

QString TokenReader::invalidToken() const
{
    const QString& written = peek().value;
    switch (written.front().unicode()) {
    case u'\'':
        return "This text has no closing quote. Write a quote inside text twice.";
    case u'"':
    case u'[':
        return "This property name is never closed.";
    case u'&':
        return "Write AND instead of '&&'.";
    case u'|':
        return "Write OR instead of '||'.";
    case u';':
        return "A filter cannot contain ';'.";
    case u',':
        return "Statements are separated by ';', not ','.";
    default:
        break;
    }
    const QString code = QString::number(written.toUcs4().front(), 16).toUpper().rightJustified(4, u'0');
    return QString("The character '%1' (U+%2) is allowed only inside 'text' or a [name].").arg(written, code);
}

} // namespace busbar::rules
