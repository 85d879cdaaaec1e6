#include "ui/rules/editor/rule_editor.h"

#include "model/error.h"
#include "ui/rules/editor/conversion.h"
#include "ui/rules/editor/rule_text.h"
#include "ui/rules/editor/sql_editor.h"
#include "ui/rules/workbench.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/message_fields_editor.h"
#include "ui/widgets/property_table.h"

#include <QLineEdit>
#include <QSettings>
#include <QTabBar>

namespace busbar::ui {
namespace {

constexpr auto builderSetting = "rules/showBuilder";

} // namespace

RuleEditor::RuleEditor(const Workbench& workbench, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_name(named(new QLineEdit, "ruleName", tr("Rule name"))),
      m_modes(named(new QTabBar, "filterMode", tr("Kind of filter"))),
      m_filter(new SqlEditor(rules::Language::Filter, workbench.vocabulary())),
      m_fields(new MessageFieldsEditor(correlationFields, {"correlationId", "subject"})),
      m_properties(named(new PropertyTable, "correlationProperties", tr("Properties to match"))),
      m_correlationForm(makeCorrelationForm()),
      m_action(new SqlEditor(rules::Language::Action, workbench.vocabulary())),
      m_sqlMode(QSettings().value(builderSetting, true).toBool() ? Builder : Sql)
{
    m_modes->addTab(tr("Builder"));
    m_modes->addTab(tr("SQL"));
    m_modes->addTab(tr("Correlation"));
    m_modes->setTabToolTip(Builder, tr("A SQL filter as rows and as text. Edit either; the other follows."));
    m_modes->setTabToolTip(Sql, tr("A SQL filter as text alone"));
    m_modes->setTabToolTip(Correlation, tr("Azure's other kind of filter: values that a message must equal"));
    m_properties->guessTypes(workbench.vocabulary());
    m_modes->setDrawBase(false);
    m_modes->setUsesScrollButtons(false);

    auto* nameLine = new QHBoxLayout;
    nameLine->addWidget(headingLabel(tr("Name")));
    nameLine->addWidget(m_name, 1);
    auto* filterLine = new QHBoxLayout;
    filterLine->addWidget(headingLabel(tr("Filter")), 1);
    filterLine->addWidget(m_modes);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->setSpacing(6);
    layout->addLayout(nameLine);
    layout->addLayout(filterLine);
    layout->addWidget(m_filter);
    layout->addWidget(m_correlationForm);
    layout->addSpacing(8);
    layout->addWidget(headingLabel(tr("Action")));
    layout->addWidget(m_action);
    layout->addStretch(1);

    connect(m_name, &QLineEdit::textEdited, this, &RuleEditor::edited);
    connect(m_name, &QLineEdit::returnPressed, this, [this] {
        if (m_mode == Correlation) {
            m_fields->findChild<QLineEdit*>("correlationId")->setFocus();
        } else {
            m_filter->startTyping();
        }
    });
    connect(m_modes, &QTabBar::currentChanged, this, [this] {
        takeMode();
        showVerdicts();
    });
    connect(m_filter, &SqlEditor::edited, this, &RuleEditor::edited);
    connect(m_filter, &SqlEditor::edited, this, &RuleEditor::showVerdicts);
    connect(&workbench, &Workbench::testMessageChanged, this, &RuleEditor::showVerdicts);
    connect(m_action, &SqlEditor::edited, this, &RuleEditor::edited);
    connect(m_fields, &MessageFieldsEditor::edited, this, &RuleEditor::takeCorrelation);
    connect(m_properties, &PropertyTable::edited, this, &RuleEditor::takeCorrelation);
    arrange();
}

QWidget* RuleEditor::makeCorrelationForm()
{
    QLabel* hint =
        plainLabel(tr("A message matches if it equals every value here, in type and letter case too."), State::Muted);
    hint->setWordWrap(true);
    m_properties->setFixedHeight(fontMetrics().height() * 9);
    auto* form = named(new QWidget, "correlationForm", tr("Correlation filter"));
    auto* layout = tightLayout<QVBoxLayout>(form);
    layout->setSpacing(6);
    layout->addWidget(hint);
    layout->addWidget(m_fields);
    layout->addWidget(m_properties);
    return form;
}

void RuleEditor::setRule(const Rule& rule)
{
    amendRule(rule);
    m_filter->text().forgetHistory();
    m_action->text().forgetHistory();
}

void RuleEditor::amendRule(const Rule& rule)
{
    const auto* sql = std::get_if<SqlExpression>(&rule.filter);
    m_mode = sql ? m_sqlMode : Correlation;
    arrange();
    m_name->setText(rule.name);
    m_filter->setExpression(sql ? *sql : SqlExpression());
    showCorrelation(sql ? CorrelationFilter() : std::get<CorrelationFilter>(rule.filter));
    m_action->setExpression(rule.action.value_or(SqlExpression()));
    showVerdicts();
}

Rule RuleEditor::rule() const
{
    Rule rule{m_name->text(), m_mode == Correlation ? Filter(m_correlation) : m_filter->expression()};
    if (SqlExpression action = m_action->expression(); !action.text.trimmed().isEmpty()) {
        rule.action = std::move(action);
    }
    return rule;
}

QString RuleEditor::problem() const
{
    const QString problem = m_mode == Correlation ? m_correlationProblem : m_filter->problem();
    return problem.isEmpty() ? m_action->problem() : problem;
}

QString RuleEditor::unreadInput() const
{
    return m_mode == Correlation ? m_correlationProblem : QString();
}

void RuleEditor::underline(const std::vector<rules::Finding>& findings)
{
    m_filter->text().underline(findings);
    m_action->text().underline(findings);
}

void RuleEditor::select(rules::Language part, rules::Range range)
{
    (part == rules::Language::Filter ? m_filter : m_action)->text().select(range);
}

void RuleEditor::startNaming()
{
    m_name->setFocus();
    m_name->selectAll();
}

void RuleEditor::showCorrelation(const CorrelationFilter& filter)
{
    m_correlation = filter;
    m_correlationProblem.clear();
    m_fields->setMessage(filter.pattern);
    m_properties->setProperties(filter.pattern.properties);
}

void RuleEditor::takeCorrelation()
{
    try {
        Message pattern = m_fields->message();
        pattern.properties = m_properties->properties();
        m_correlation = {pattern};
        m_correlationProblem.clear();
    } catch (const Error& error) {
        m_correlationProblem = error.message();
    }
    emit edited();
}

/// A filter moves between SQL and the correlation form where it can. Each side keeps what it had otherwise, so a
/// look at the other costs nothing.
void RuleEditor::takeMode()
{
    const Mode before = std::exchange(m_mode, static_cast<Mode>(m_modes->currentIndex()));
    if (m_mode != Correlation) {
        m_sqlMode = m_mode;
        QSettings().setValue(builderSetting, m_mode == Builder);
    }
    arrange();
    if ((before == Correlation) == (m_mode == Correlation)) {
        return;
    }
    const SqlExpression sql = m_filter->expression();
    const std::optional<CorrelationFilter> converted = asCorrelation(sql);
    if (m_mode == Correlation) {
        if (converted && sql != sqlMatching(m_correlation.pattern)) {
            showCorrelation(*converted);
        }
    } else if (converted ? *converted != m_correlation : sql.text.trimmed().isEmpty()) {
        m_filter->setExpression(sqlMatching(m_correlation.pattern));
    }
    emit edited();
}

void RuleEditor::showVerdicts()
{
    m_filter->showVerdicts(m_workbench);
}

void RuleEditor::arrange()
{
    const QSignalBlocker quiet(m_modes);
    m_modes->setCurrentIndex(m_mode);
    m_filter->setHidden(m_mode == Correlation);
    m_correlationForm->setHidden(m_mode != Correlation);
    m_filter->setBuilderShown(m_sqlMode == Builder);
    m_action->setBuilderShown(m_sqlMode == Builder);
}

} // namespace busbar::ui
