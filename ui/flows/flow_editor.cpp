#include "ui/flows/flow_editor.h"

#include "ui/flows/flow_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>

namespace busbar::ui {
namespace {

std::vector<StepDraft> draftsOf(const Flow& flow)
{
    std::vector<StepDraft> drafts{{flow.trigger}};
    for (const FlowStep& step : flow.steps) {
        drafts.push_back({step});
    }
    return drafts;
}

} // namespace

FlowEditor::FlowEditor(const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_catalog(catalog), m_list(named(new QListWidget, "steps", tr("Trigger and steps"))),
      m_up(named(iconButton("arrow-up", tr("Move up")), "moveStepUp", tr("Move up"))),
      m_down(named(iconButton("arrow-down", tr("Move down")), "moveStepDown", tr("Move down"))),
      m_remove(named(iconButton("x", tr("Remove the step")), "removeStep", tr("Remove the step"))),
      m_title(headingLabel({}, 1.1)), m_triggerKind(named(new QComboBox, "triggerKind", tr("Trigger"))),
      m_help(plainLabel({}, State::Muted)), m_hosts(named(plainLabel({}, State::Muted), "flowHosts", {})),
      m_formSlot(new QVBoxLayout)
{
    auto* layout = tightLayout<QHBoxLayout>(this);
    layout->addWidget(makeStepList());
    layout->addWidget(makeFormArea(), 1);

    connect(m_list, &QListWidget::currentRowChanged, this, &FlowEditor::showForm);
    connect(m_up, &QAbstractButton::clicked, this, [this] { moveStep(-1); });
    connect(m_down, &QAbstractButton::clicked, this, [this] { moveStep(1); });
    connect(m_remove, &QAbstractButton::clicked, this, [this] {
        m_drafts.erase(m_drafts.begin() + m_list->currentRow());
        restructure(m_list->currentRow());
    });
    connect(m_triggerKind, &QComboBox::currentIndexChanged, this, [this] {
        const auto kind = static_cast<StepKind>(m_triggerKind->currentData().toInt());
        m_drafts.front() = kind == m_loaded.front().step.kind ? m_loaded.front() : StepDraft{FlowStep::of(kind)};
        restructure(0);
    });
}

QWidget* FlowEditor::makeStepList()
{
    QToolButton* add = textButton("plus", tr("Add step"), tr("Add a step after the chosen one"));
    add->setObjectName("addStep");
    add->setPopupMode(QToolButton::InstantPopup);
    add->setMenu(new QMenu(add));
    add->menu()->setToolTipsVisible(true);
    m_add = add;
    for (const StepType& type : stepTypes()) {
        if (type.isTrigger()) {
            m_triggerKind->addItem(stepIcon(type.kind), type.label, static_cast<int>(type.kind));
            continue;
        }
        QAction* action = add->menu()->addAction(stepIcon(type.kind), type.label);
        action->setObjectName(QString("addStep.") + type.key);
        action->setToolTip(plainToolTip(type.help));
        connect(action, &QAction::triggered, this, [this, kind = type.kind] { addStep(kind); });
    }

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(add);
    buttons->addStretch();
    buttons->addWidget(m_up);
    buttons->addWidget(m_down);
    buttons->addWidget(m_remove);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_hosts->setWordWrap(true);
    m_hosts->setMinimumWidth(1);

    auto* panel = new QWidget;
    panel->setFixedWidth(300);
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(16, 10, 0, 10);
    column->addLayout(buttons);
    column->addWidget(m_list, 1);
    column->addWidget(m_hosts);
    return panel;
}

QWidget* FlowEditor::makeFormArea()
{
    m_help->setWordWrap(true);
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title);
    heading->addWidget(m_triggerKind);
    heading->addStretch();

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(20, 14, 16, 14);
    column->addLayout(heading);
    column->addWidget(m_help);
    column->addSpacing(8);
    column->addLayout(m_formSlot);
    column->addStretch(1);
    return scrolling(content);
}

void FlowEditor::load(const Flow& flow)
{
    m_drafts = m_loaded = draftsOf(flow);
    restructure(std::max(m_list->currentRow(), 0));
}

bool FlowEditor::holds(const Flow& flow) const
{
    return m_loaded == draftsOf(flow);
}

Flow FlowEditor::edited(Flow flow)
{
    if (const std::optional<std::size_t> index = goToProblem()) {
        throw Error(ErrorKind::InvalidArgument, m_drafts[*index].problem()).within(m_drafts[*index].step.name);
    }
    return applied(std::move(flow));
}

std::optional<std::size_t> FlowEditor::goToProblem()
{
    for (std::size_t index = 0; index < m_drafts.size(); ++index) {
        if (!m_drafts[index].problem().isEmpty()) {
            m_list->setCurrentRow(static_cast<int>(index));
            m_form->focusProblem();
            return index;
        }
    }
    return std::nullopt;
}

Flow FlowEditor::applied(Flow flow) const
{
    flow.trigger = m_drafts.front().step;
    flow.steps.clear();
    for (const StepDraft& draft : std::span(m_drafts).subspan(1)) {
        flow.steps.push_back(draft.step);
    }
    return flow;
}

void FlowEditor::restructure(int chosenRow)
{
    {
        const QSignalBlocker listBlocker(m_list);
        const QSignalBlocker kindBlocker(m_triggerKind);
        m_list->clear();
        m_list->addItems(QStringList(std::ssize(m_drafts), QString()));
        m_list->setCurrentRow(std::min(chosenRow, m_list->count() - 1));
        m_triggerKind->setCurrentIndex(m_triggerKind->findData(static_cast<int>(m_drafts.front().step.kind)));
    }
    showForm();
    showSteps();
}

void FlowEditor::showSteps()
{
    for (int row = 0; row < m_list->count(); ++row) {
        const StepDraft& draft = m_drafts[row];
        const QString problem = draft.problem();
        const QString detail = problem.isEmpty() ? summaryOf(draft.step) : problem;
        QListWidgetItem& item = *m_list->item(row);
        item.setText((row == 0 ? tr("Trigger") : QString("%1. %2").arg(row).arg(draft.step.name)) +
                     QChar::LineSeparator + detail.simplified());
        item.setToolTip(plainToolTip(detail));
        item.setIcon(problem.isEmpty() ? stepIcon(draft.step.kind) : stateIcon(State::Warning));
        item.setSizeHint({0, 2 * fontMetrics().height() + 14});
    }
    m_hosts->setText(hostsSentence(applied({})));
    emit changed();
}

void FlowEditor::showForm()
{
    const int row = m_list->currentRow();
    const StepType& type = typeOf(m_drafts[row].step.kind);
    m_title->setText(row == 0 ? tr("A run starts when") : type.label);
    m_triggerKind->setVisible(row == 0);
    m_help->setText(type.help);
    m_add->setEnabled(m_drafts.size() <= mostFlowSteps);
    m_remove->setEnabled(row > 0);
    m_up->setEnabled(row > 1);
    m_down->setEnabled(row > 0 && row < m_list->count() - 1);

    delete m_form;
    m_form = new StepForm(m_drafts[row], m_catalog);
    m_formSlot->addWidget(m_form);
    m_form->show();
    connect(m_form, &StepForm::edited, this, [this, row] {
        m_drafts[row] = m_form->draft();
        showSteps();
    });
}

void FlowEditor::addStep(StepKind kind)
{
    const int row = m_list->currentRow() + 1;
    m_drafts.insert(m_drafts.begin() + row, {newStepFor(applied({}), kind)});
    restructure(row);
    m_form->focusProblem();
}

void FlowEditor::moveStep(int distance)
{
    const int row = m_list->currentRow();
    std::swap(m_drafts[row], m_drafts[row + distance]);
    restructure(row + distance);
}

} // namespace busbar::ui
