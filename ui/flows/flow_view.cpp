#include "ui/flows/flow_view.h"

#include "ui/flows/flow_actions.h"
#include "ui/flows/flow_editor.h"
#include "ui/flows/flow_text.h"
#include "ui/flows/run_history.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/header_tab_bar.h"
#include "ui/widgets/helpers.h"

#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>
#include <QToolButton>
#include <QUrlQuery>

namespace busbar::ui {
namespace {

constexpr int runsTab = 0;
constexpr int definitionTab = 1;

} // namespace

FlowView::FlowView(client::Flows& flows, const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_flows(flows), m_title(named(headingLabel({}, 1.3), "flowTitle", {})),
      m_name(named(new QLineEdit, "flowName", tr("The flow's name"))),
      m_state(named(plainLabel({}, State::Muted), "flowState", {})),
      m_tabBar(named(new HeaderTabBar, "flowTabs", tr("Tabs"))), m_actions(new FlowActions(flows, this)),
      m_commands(new QWidget), m_condition(named(new Banner, "flowCondition", {})),
      m_banner(named(new Banner, "flowBanner", {})),
      m_url(named(new CopyField(tr("Trigger URL"), 2), "triggerUrl", {})), m_stack(new QStackedWidget),
      m_history(new RunHistory(flows)), m_editor(new FlowEditor(catalog)),
      m_revert(named(new QPushButton, "revertFlow", {})), m_save(named(new QPushButton, "saveFlow", {}))
{
    m_stack->insertWidget(runsTab, m_history);
    m_stack->insertWidget(definitionTab, makeDefinition());
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addLayout(makeHeader());
    layout->addWidget(separatorLine());
    layout->addWidget(m_condition);
    layout->addWidget(m_urlRow = makeTriggerUrl());
    layout->addWidget(m_stack, 1);
    layout->addWidget(m_banner);

    connect(m_tabBar, &QTabBar::currentChanged, m_stack, &QStackedWidget::setCurrentIndex);
    connect(m_editor, &FlowEditor::changed, this, &FlowView::noteEdits);
    connect(m_name, &QLineEdit::textEdited, this, &FlowView::noteEdits);
    connect(m_history, &RunHistory::traceRequested, this, &FlowView::traceRequested);
    connect(m_history, &RunHistory::failed, m_banner, &Banner::showError);
    connect(m_actions, &FlowActions::failed, m_banner, &Banner::showError);
    connect(m_actions, &FlowActions::changed, this, [this](const FlowInfo& flow) {
        if (!m_isDraft && flow.flow.name == flowName()) {
            m_banner->dismiss();
            follow(flow);
        }
    });
    connect(m_actions, &FlowActions::removed, this, [this] {
        revert();
        emit left();
    });
}

QLayout* FlowView::makeHeader()
{
    m_title->setMinimumWidth(1);
    m_state->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_name->setPlaceholderText(tr("Name"));
    m_name->setFixedWidth(260);
    m_tabBar->insertTab(runsTab, tr("Runs"));
    m_tabBar->insertTab(definitionTab, tr("Definition"));
    QToolButton* remove = named(actionButton(m_actions->removal()), "deleteFlow", tr("Delete the flow"));
    remove->setToolButtonStyle(Qt::ToolButtonIconOnly);

    auto* commands = tightLayout<QHBoxLayout>(m_commands);
    commands->addWidget(m_tabBar);
    commands->addSpacing(14);
    commands->addWidget(named(actionButton(m_actions->poll()), "pollFlow", {}));
    commands->addWidget(named(actionButton(m_actions->toggle()), "toggleFlow", {}));
    commands->addWidget(remove);

    auto* picture = new QLabel;
    onThemeChange(picture, [picture] { picture->setPixmap(icon("workflow").pixmap(18)); });
    auto* row = new QHBoxLayout;
    row->setContentsMargins(12, 0, 6, 0);
    row->setSpacing(8);
    row->addStrut(m_tabBar->sizeHint().height());
    row->addWidget(picture);
    row->addWidget(m_title);
    row->addWidget(m_name);
    row->addWidget(m_state, 1);
    row->addWidget(m_commands);
    return row;
}

QWidget* FlowView::makeTriggerUrl()
{
    auto* replace = named(new QPushButton(tr("Regenerate…")), "regenerateUrl", tr("Regenerate the URL"));
    connect(replace, &QPushButton::clicked, m_actions, &FlowActions::replaceUrl);
    QLabel* label = plainLabel(tr("POST to"));
    label->setContentsMargins(0, 5, 6, 0);

    auto* panel = new QWidget;
    auto* row = new QHBoxLayout(panel);
    row->setContentsMargins(16, 10, 16, 2);
    row->addWidget(label, 0, Qt::AlignTop);
    row->addWidget(m_url, 1);
    row->addWidget(replace, 0, Qt::AlignTop);
    return panel;
}

QWidget* FlowView::makeDefinition()
{
    m_save->setDefault(true);
    connect(m_save, &QPushButton::clicked, this, [this] { save({this, [](const Result<>&) {}}); });
    connect(m_revert, &QPushButton::clicked, this, [this] {
        revert();
        if (m_isDraft) {
            emit left();
        }
    });
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(16, 8, 16, 8);
    buttons->setSpacing(6);
    buttons->addStretch();
    buttons->addWidget(m_revert);
    buttons->addWidget(m_save);

    auto* page = new QWidget;
    auto* column = tightLayout<QVBoxLayout>(page);
    column->addWidget(m_editor, 1);
    column->addWidget(separatorLine());
    column->addLayout(buttons);
    return page;
}

void FlowView::showFlow(const FlowInfo& flow)
{
    m_isDraft = false;
    m_flow = flow;
    m_history->showFlow(flow);
    m_tabBar->setCurrentIndex(runsTab);
    m_conditionText.clear();
    m_condition->dismiss();
    revert();
    showState();
}

void FlowView::follow(const FlowInfo& flow)
{
    m_flow = flow;
    if (!m_editor->isEdited() && !m_editor->holds(flow.flow)) {
        m_editor->load(flow.flow);
    }
    m_history->showFlow(flow);
    showState();
}

void FlowView::showDraft(const Flow& flow)
{
    m_isDraft = true;
    m_flow = {flow};
    m_tabBar->setCurrentIndex(definitionTab);
    revert();
    showState();
    m_editor->goToProblem();
}

bool FlowView::isEdited() const
{
    return m_editor->isEdited() || (m_isDraft && m_name->text() != flowName());
}

void FlowView::revert()
{
    m_banner->dismiss();
    m_name->setText(flowName());
    m_editor->load(m_flow.flow);
}

void FlowView::showState()
{
    const Flow& flow = m_flow.flow;
    m_title->setText(m_isDraft ? tr("New flow") : flow.name);
    m_name->setVisible(m_isDraft);
    m_commands->setVisible(!m_isDraft);
    m_state->setText(m_isDraft ? tr("It starts as soon as it is created.")
                               : tr("%1 · %2 running · %3 succeeded · %4 failed")
                                     .arg(markOf(m_flow).text, formatCount(m_flow.running),
                                          formatCount(m_flow.succeeded), formatCount(m_flow.failed)));
    m_actions->setFlow(m_flow);
    m_urlRow->setVisible(!m_flow.triggerUrl.isEmpty());
    if (m_url->property("shown") != m_flow.triggerUrl) {
        m_url->setProperty("shown", m_flow.triggerUrl);
        m_url->setText(m_flow.triggerUrl, QUrlQuery(QUrl(m_flow.triggerUrl)).queryItemValue("sig"));
    }

    const QString condition = flow.enabled ? m_flow.problem : tr("This flow is disabled. ") + hostsSentence(flow);
    if (condition.isEmpty()) {
        m_condition->dismiss();
    } else if (condition != m_conditionText) {
        m_condition->showMessage(flow.enabled ? State::Error : State::Info, condition);
    }
    m_conditionText = condition;
}

void FlowView::noteEdits()
{
    m_revert->setText(m_isDraft ? tr("Cancel") : tr("Revert"));
    m_save->setText(m_isDraft ? tr("Create") : tr("Save"));
    m_revert->setEnabled(m_isDraft || isEdited());
    m_save->setEnabled(m_isDraft || isEdited());
    m_tabBar->setTabText(definitionTab, isEdited() ? tr("Definition •") : tr("Definition"));
    emit edited();
}

void FlowView::save(Reply<> reply)
{
    const auto finish = [this, reply = std::move(reply), name = flowName()](const Result<FlowInfo>& result) {
        setEnabled(true);
        if (!result.ok()) {
            m_tabBar->setCurrentIndex(definitionTab);
            m_banner->showError(result.error());
            reply(result.error());
            return;
        }
        if (name == flowName()) {
            m_editor->load(result.value().flow);
            m_name->setText(name);
            noteEdits();
            m_banner->showMessage(State::Success, tr("Saved."));
        }
        emit stored(result.value());
        reply(Done());
    };
    try {
        m_tabBar->setCurrentIndex(definitionTab);
        Flow flow = m_editor->edited(m_flow.flow);
        flow.name = m_name->text().trimmed();
        setEnabled(false); // What is typed before the answer would be overwritten by it.
        if (m_isDraft) {
            m_flows.create(flow, {this, finish});
        } else {
            m_flows.save(flow, {this, finish});
        }
    } catch (const Error& error) {
        finish(error);
    }
}

} // namespace busbar::ui
