#pragma once

#include "model/rule.h"
#include "rules/tokens.h"

namespace busbar::rules {

enum class Severity : quint8 {
    Error,       ///< Azure refuses the rule.
    Warning,     ///< Azure accepts it, and it does not do what its author meant.
    Information, ///< Worth knowing, and may well be intended.
};

QString severityName(Severity severity); ///< `error`, `warning`, `information`

struct TextEdit {
    Range range;
    QString text;
};

/// One click's repair of the finding's rule. It edits the text, replaces or adds a rule, or removes it.
struct Fix {
    QString title;               ///< `Write [event-kind]`
    std::vector<TextEdit> edits; ///< In the finding's part; in order, and not overlapping.
    std::optional<Rule> replacement;
    bool removesRule = false;
};

/// What the linter or the analysis has to say.
struct Finding {
    QString check; ///< A stable name, such as `hyphenated-name`. docs/rule-language.md lists them.
    Severity severity = Severity::Warning;
    QString message;
    QString subscription;         ///< Empty if it concerns the whole topic.
    QString rule;                 ///< Empty if it concerns the whole subscription.
    std::optional<Language> part; ///< Set if it concerns a range of the rule's text.
    Range range;
    std::vector<Fix> fixes;         ///< The likeliest first.
    std::optional<Message> example; ///< A message that shows it, confirmed by routing it.
};

QString edited(QString text, std::span<const TextEdit> edits);

/// A subscription's rules after one of the finding's fixes.
std::vector<Rule> fixed(std::vector<Rule> rules, const Finding& finding, const Fix& fix);

} // namespace busbar::rules
