#include "ui/rules/editor/sql_editor.h"

#include "rules/parser.h"
#include "ui/rules/editor/builder_group.h"
#include "ui/rules/editor/builder_text.h"
#include "ui/rules/editor/parameter_form.h"
#include "ui/rules/editor/rule_text.h"
#include "ui/rules/workbench.h"
#include "ui/widgets/helpers.h"

#include <QScopedValueRollback>

namespace busbar::ui {
namespace {

QStringList parameterNamesIn(const QString& text, rules::Language language)
{
    QStringList names;
    for (const rules::Token& token : rules::tokenize(text.left(rules::maxTextLength), language)) {
        if (token.kind == rules::TokenKind::Parameter && !names.contains(token.value, Qt::CaseInsensitive)) {
            names.append(token.value);
        }
    }
    return names;
}

} // namespace

SqlEditor::SqlEditor(rules::Language language, const rules::Vocabulary& vocabulary, QWidget* parent)
    : QWidget(parent), m_language(language), m_text(new RuleText(language, vocabulary)),
      m_builder(new BuilderGroup(language, vocabulary, 0)), m_parameters(new ParameterForm)
{
    if (language == rules::Language::Filter) {
        named(m_text, "filterEditor", tr("Filter"))->setPlaceholderText("region = 'EU' AND total > 100");
        named(m_builder, "filterBuilder", tr("Filter builder"));
    } else {
        named(m_text, "actionEditor", tr("Action"))->setPlaceholderText(tr("Optional, such as SET tier = 'gold'"));
        named(m_builder, "actionBuilder", tr("Action builder"));
    }

    // The text comes first, so that it stays under the cursor while rows come and go.
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->setSpacing(8);
    layout->addWidget(m_text);
    layout->addWidget(m_builder);
    layout->addWidget(m_parameters);

    connect(m_text, &RuleText::textChanged, this, &SqlEditor::takeText);
    connect(m_builder, &BuilderGroup::edited, this, &SqlEditor::takeRows);
    connect(m_parameters, &ParameterForm::edited, this, &SqlEditor::edited);
}

void SqlEditor::setExpression(const SqlExpression& expression)
{
    const QScopedValueRollback writing(m_writing, true);
    m_text->replaceText(expression.text);
    m_parameters->setParameters(expression.parameters);
    listParameters();
    showRows();
}

SqlExpression SqlEditor::expression() const
{
    return {m_text->text(), m_parameters->parameters()};
}

QString SqlEditor::problem() const
{
    if (m_language == rules::Language::Filter && m_text->text().trimmed().isEmpty()) {
        return tr("The rule needs a filter: add a condition, or write 1=1 to take every message.");
    }
    const QString problem = m_rowsWroteText ? builder::problemOf(m_builder->group()) : QString();
    return problem.isEmpty() ? m_parameters->problem() : problem;
}

void SqlEditor::showVerdicts(const Workbench& workbench)
{
    const bool judges = workbench.hasTestMessage() && m_builder->isEnabled();
    const rules::Arrival arrival = workbench.testArrival();
    m_builder->showVerdicts([&](const QString& filter) -> std::optional<rules::RuleExplanation> {
        const QStringList used = parameterNamesIn(filter, m_language);
        Properties parameters = m_parameters->parameters(); // One that the row does not use would be refused.
        std::erase_if(parameters,
                      [&](const Property& given) { return !used.contains(given.name, Qt::CaseInsensitive); });
        const rules::CompiledRule rule({"row", SqlExpression{filter, parameters}});
        if (!judges || !rule.isValid()) {
            return {};
        }
        return rules::explain(rule, workbench.testMessage().message, arrival);
    });
}

void SqlEditor::setBuilderShown(bool shown)
{
    const bool wasShown = !m_builder->isHidden();
    m_builder->setHidden(!shown);
    const bool isFilter = m_language == rules::Language::Filter;
    m_text->setMinimumLines((isFilter ? 2 : 1) * (shown ? 1 : 3));
    if (shown && !wasShown && !m_rowsWroteText) {
        showRows();
    }
}

void SqlEditor::startTyping()
{
    if (m_builder->isHidden()) {
        m_text->setFocus();
    } else {
        m_builder->startTyping();
    }
}

void SqlEditor::takeText()
{
    if (m_writing) {
        return;
    }
    m_rowsWroteText = false;
    const QString text = m_text->text();
    if (text.trimmed().isEmpty() || rules::parse(text, m_language).tree) {
        showRows();
    } else {
        m_builder->setEnabled(false); // Text is broken most of the time while it is typed; the rows wait for it.
    }
    listParameters();
    emit edited();
}

void SqlEditor::takeRows()
{
    {
        const QScopedValueRollback writing(m_writing, true);
        m_text->replaceText(builder::toText(m_builder->group(), m_language));
    }
    m_rowsWroteText = true;
    listParameters();
    emit edited();
}

void SqlEditor::showRows()
{
    m_rowsWroteText = false;
    if (!m_builder->isHidden()) {
        m_builder->setGroup(builder::fromText(m_text->text(), m_language));
        m_builder->setEnabled(true);
    }
}

void SqlEditor::listParameters()
{
    m_parameters->setNamesInUse(parameterNamesIn(m_text->text(), m_language));
}

} // namespace busbar::ui
