#include "ui/rules/editor/completion.h"

#include "rules/printer.h"
#include "rules/system_properties.h"

namespace busbar::ui {
namespace {

using rules::Token;
using rules::TokenKind;
using Tokens = std::span<const Token>;

bool isName(const Token& token)
{
    return token.kind == TokenKind::Name || token.kind == TokenKind::BracketedName ||
           token.kind == TokenKind::QuotedName;
}

/// Whether the last token is one of these keywords or symbols.
bool endsWith(Tokens tokens, const QStringList& words)
{
    return !tokens.empty() && (tokens.back().kind == TokenKind::Keyword || tokens.back().kind == TokenKind::Symbol) &&
           words.contains(tokens.back().value);
}

Tokens withoutLast(Tokens tokens)
{
    return tokens.empty() ? tokens : tokens.first(tokens.size() - 1);
}

bool endsWithOperand(Tokens tokens)
{
    return endsWith(tokens, {")", "NULL", "TRUE", "FALSE"}) ||
           (!tokens.empty() && tokens.back().kind != TokenKind::Keyword && tokens.back().kind != TokenKind::Symbol);
}

/// The scope that tokens ending in a dot name.
rules::Scope scopeAtEnd(Tokens tokens)
{
    const bool system = tokens.size() > 1 && endsWith(tokens, {"."}) &&
                        withoutLast(tokens).back().value.compare("sys", Qt::CaseInsensitive) == 0;
    return system ? rules::Scope::System : rules::Scope::User;
}

/// The property that the next value is compared with or assigned to.
std::optional<rules::PropertyName> subjectOf(Tokens tokens)
{
    if (endsWith(tokens, {"(", ","})) {
        while (!tokens.empty() && !endsWith(tokens, {"("})) {
            tokens = withoutLast(tokens);
        }
        tokens = withoutLast(tokens);
    }
    if (!endsWith(tokens, {"=", "<>", "!=", "<", "<=", ">", ">=", "LIKE", "IN"})) {
        return {};
    }
    tokens = withoutLast(tokens);
    if (endsWith(tokens, {"NOT"})) {
        tokens = withoutLast(tokens);
    }
    if (tokens.empty() || !isName(tokens.back())) {
        return {};
    }
    return rules::PropertyName{scopeAtEnd(withoutLast(tokens)), tokens.back().value};
}

QStringList literalsOf(const rules::SeenProperty* seen)
{
    QStringList literals;
    for (const Value& value : seen ? std::span(seen->values) : std::span<const Value>()) {
        if (const auto literal = rules::printLiteral(value); literal && literal->size() < 200) {
            literals.append(*literal);
        }
    }
    literals.removeDuplicates();
    return literals;
}

QStringList namesAfter(Tokens tokens, const rules::Vocabulary& vocabulary)
{
    const bool scoped = endsWith(tokens, {"."});
    const bool sets = endsWith(scoped ? withoutLast(withoutLast(tokens)) : tokens, {"SET"});
    QStringList names;
    for (const rules::PropertyName& property : knownProperties(vocabulary, sets)) {
        if (!scoped) {
            names.append(rules::print(property));
        } else if (property.scope == scopeAtEnd(tokens)) {
            names.append(rules::print(rules::PropertyName{rules::Scope::User, property.name}));
        }
    }
    return names;
}

QStringList wordsAfter(Tokens tokens, rules::Language language, const rules::Vocabulary& vocabulary)
{
    if (endsWith(tokens, {".", "SET", "REMOVE"})) {
        return namesAfter(tokens, vocabulary);
    }
    const QStringList constants{"TRUE", "FALSE", "NULL", "newid()"};
    if (language == rules::Language::Action) {
        const bool startsStatement = tokens.empty() || endsWith(tokens, {";"}) || endsWithOperand(tokens);
        return startsStatement ? QStringList{"SET", "REMOVE"} : namesAfter(tokens, vocabulary) + constants;
    }
    if (endsWithOperand(tokens)) {
        return {"AND", "OR", "IN", "IS", "LIKE", "NOT", "ESCAPE"};
    }
    if (endsWith(tokens, {"IS"})) {
        return {"NULL", "NOT"};
    }
    if (endsWith(tokens, {"NOT"}) && endsWith(withoutLast(tokens), {"IS"})) {
        return {"NULL"};
    }
    if (endsWith(tokens, {"NOT"}) && endsWithOperand(withoutLast(tokens))) {
        return {"IN", "LIKE"};
    }
    return namesAfter(tokens, vocabulary) + (subjectOf(tokens) ? constants : QStringList{"NOT", "EXISTS"});
}

/// People need not type the quote, the bracket or the `sys.` that a choice starts with.
bool continues(const QString& choice, const QString& begun)
{
    const qsizetype lead = choice.startsWith("sys.") ? 4 : qsizetype{choice.startsWith('\'') || choice.startsWith('[')};
    return choice.startsWith(begun, Qt::CaseInsensitive) || choice.mid(lead).startsWith(begun, Qt::CaseInsensitive);
}

} // namespace

Completions completionsAt(const QString& text, qsizetype cursor, rules::Language language,
                          const rules::Vocabulary& vocabulary)
{
    std::vector<Token> tokens = rules::tokenize(text, language);
    std::erase_if(tokens, [&](const Token& token) { return token.range.begin >= cursor; });
    Completions completions{{cursor, cursor}};
    if (!tokens.empty() && tokens.back().range.end >= cursor && tokens.back().kind != TokenKind::Symbol) {
        // An open quote takes in the rest of the text, which is not part of the word.
        const bool open = tokens.back().kind == TokenKind::Invalid;
        completions.word = {tokens.back().range.begin, open ? cursor : tokens.back().range.end};
        tokens.pop_back();
    }
    const QString begun = rules::Range{completions.word.begin, cursor}.of(text);

    if (const std::optional<rules::PropertyName> subject = subjectOf(tokens); subject && !endsWith(tokens, {"IN"})) {
        completions.choices = literalsOf(vocabulary.find(*subject));
        completions.areValues = !completions.choices.isEmpty();
    }
    if (!completions.areValues || !begun.isEmpty()) {
        completions.choices += wordsAfter(tokens, language, vocabulary);
    }
    completions.choices.removeDuplicates();
    completions.choices.removeIf([&](const QString& choice) { return !continues(choice, begun); });
    return completions;
}

std::vector<rules::PropertyName> knownProperties(const rules::Vocabulary& vocabulary, bool forSetting)
{
    std::vector<rules::PropertyName> properties;
    for (const rules::SeenProperty& seen : vocabulary.properties()) {
        if (seen.property.scope == rules::Scope::User) {
            properties.push_back(seen.property);
        }
    }
    for (const rules::SystemProperty& system : rules::systemProperties()) {
        if (!forSetting || system.setting != rules::SystemProperty::Setting::Refused) {
            properties.push_back({rules::Scope::System, system.name});
        }
    }
    return properties;
}

} // namespace busbar::ui
