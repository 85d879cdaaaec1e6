#pragma once

#include <QString>

#include <vector>

namespace busbar::rules {

/// A part of a rule's text, in UTF-16 units; `end` is one past the last.
struct Range {
    qsizetype begin = 0;
    qsizetype end = 0;

    qsizetype size() const { return end - begin; }
    QString of(const QString& text) const { return text.mid(begin, size()); }
    bool operator==(const Range&) const = default;
};

/// `column 7`, or `line 2, column 7` in a text of several lines. Both count from 1.
QString positionIn(const QString& text, qsizetype offset);

enum class Language : quint8 { Filter, Action };

QString languageName(Language language); ///< `filter`, `action`

enum class TokenKind : quint8 {
    Name,          ///< `region`
    BracketedName, ///< `[event-kind]`
    QuotedName,    ///< `"event-kind"`, which is a name and never a string
    Keyword,
    Parameter,
    String,
    Number,
    Symbol,  ///< An operator or punctuation.
    Invalid, ///< A character that the language lacks, or a string or name that is never closed.
};

struct Token {
    TokenKind kind = TokenKind::Invalid;
    Range range;
    QString value; ///< Strings and names without their delimiters, keywords in upper case, the rest as written.
};

/// Splits any text, however broken; blanks make no token.
std::vector<Token> tokenize(QStringView text, Language language);

/// In upper case.
const QStringList& keywords(Language language);

/// Whether a property name can be written without brackets.
bool isPlainName(QStringView name);

} // namespace busbar::rules
