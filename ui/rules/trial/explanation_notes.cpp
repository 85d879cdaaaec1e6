#include "ui/rules/trial/explanation_notes.h"

#include "rules/printer.h"

namespace busbar::ui {
namespace {

QString groupTitle(rules::NodeKind kind)
{
    if (kind == rules::NodeKind::Not) {
        return QObject::tr("Not");
    }
    return kind == rules::NodeKind::And ? QObject::tr("All of") : QObject::tr("Any of");
}

QString sideText(const std::optional<Value>& value)
{
    return value ? rules::describe(*value) : QObject::tr("absent");
}

Note changeNote(const rules::PropertyChange& change)
{
    const char* iconName = change.before ? "pencil" : "plus";
    return {{change.after ? iconName : "x", State::Info},
            rules::print(change.property),
            sideText(change.before) + "  →  " + sideText(change.after),
            Note::Style::Code};
}

} // namespace

void ExplanationNotes::add(const QString& heading, const rules::RuleExplanation& explanation)
{
    const auto append = [this](Note note, Source source = {}) {
        notes.push_back(std::move(note));
        sources.push_back(source);
    };
    append({{}, heading, explanation.summary, Note::Style::Heading});
    for (const rules::Clause& clause : explanation.clauses) {
        const bool isGroup = rules::isLogical(clause.kind);
        append({markOf(clause.verdict), isGroup ? groupTitle(clause.kind) : clause.text.simplified(), clause.reason,
                isGroup ? Note::Style::Plain : Note::Style::Code, clause.depth},
               {rules::Language::Filter, clause.range});
    }
    for (const rules::Step& step : explanation.steps) {
        const Mark mark = step.verdict == rules::Verdict::True ? Mark{"zap", State::Success} : markOf(step.verdict);
        append({mark, step.text.simplified(), step.reason, Note::Style::Code}, {rules::Language::Action, step.range});
    }
    if (!explanation.changes.empty()) {
        append({{}, QObject::tr("Before and after the action"), {}, Note::Style::Heading});
    }
    for (const rules::PropertyChange& change : explanation.changes) {
        append(changeNote(change));
    }
}

} // namespace busbar::ui
