#pragma once

#include "rules/parser.h"

namespace busbar::rules {

/// Carries a diagnostic out of the parser's recursion. It never leaves parse() or compile().
struct Refusal : std::exception {
    Refusal(Range range, QString message) : diagnostic{range, std::move(message)} {}
    Diagnostic diagnostic;
};

/// The parser's cursor. Words the syntax errors.
class TokenReader {
public:
    TokenReader(const QString& text, Language language);

    bool atEnd() const { return m_next == m_tokens.size() - 1; }

    /// Past the end, an empty invalid token.
    const Token& peek(std::size_t ahead = 0) const { return m_tokens[std::min(m_next + ahead, m_tokens.size() - 1)]; }
    const Token& take() { return m_tokens[m_next++]; }

    /// These three take a keyword or symbol.
    bool sees(QStringView word, std::size_t ahead = 0) const;
    bool accept(QStringView word);
    void expect(QStringView word);

    /// From a position to the end of the last token taken.
    Range rangeFrom(qsizetype begin) const { return {begin, m_tokens[m_next - 1].range.end}; }

    /// Throws a Refusal of the next token.
    [[noreturn]] void refuse(QStringView expected) const;

private:
    QString knownMistake() const;
    QString invalidToken() const;

    QString m_text;
    std::vector<Token> m_tokens;
    std::size_t m_next = 0;
};

} // namespace busbar::rules
