#include "ui/rules/rules_page.h"

#include "rules/catch_all.h"
#include "ui/rules/draft_check.h"
#include "ui/rules/draft_pane.h"
#include "ui/rules/editor/rule_editor.h"
#include "ui/rules/rule_from_message_dialog.h"
#include "ui/rules/rule_list.h"
#include "ui/rules/trial/replay_view.h"
#include "ui/rules/trial/test_panel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"

#include <QSplitter>
#include <QToolButton>

namespace busbar::ui {

RulesPage::RulesPage(client::Namespace& broker, Catalog& catalog, Workbench& workbench, QWidget* parent)
    : Page(broker, catalog, parent), m_workbench(workbench), m_check(new DraftCheck(workbench, m_topic, this)),
      m_list(new RuleList), m_pane(new DraftPane(workbench)), m_editor(&m_pane->editor()), m_banner(&m_pane->banner()),
      m_test(new TestPanel(workbench, m_topic))
{
    QToolButton* makeRule = iconButton("wand-sparkles", tr("Make a rule from this message…"));
    makeRule->setObjectName("makeRule");
    m_test->addTool(makeRule);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_list);
    splitter->addWidget(m_pane);
    splitter->addWidget(m_test);
    splitter->setStretchFactor(1, 2);
    splitter->setStretchFactor(2, 1);
    splitter->setSizes({150, 540, 340});
    rememberLayout(splitter, "rules/columns");
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(splitter);

    connectRuleList();
    connect(makeRule, &QToolButton::clicked, this, &RulesPage::addFromTestMessage);
    connect(m_editor, &RuleEditor::edited, this, &RulesPage::takeEdit);
    connect(m_test, &TestPanel::sourceChosen, m_editor, &RuleEditor::select);
    connect(&broker, &client::Namespace::capabilitiesChanged, this, &RulesPage::enableSave);
    connect(m_pane, &DraftPane::addRequested, m_list, &RuleList::addRequested);
    connect(m_pane, &DraftPane::fixChosen, this, &RulesPage::applyFix);
    connect(m_pane, &DraftPane::revertRequested, this, &RulesPage::discard);
    connect(m_pane, &DraftPane::saveRequested, this, [this] { save({this, [](const Result<>&) {}}); });
    connect(&workbench, &Workbench::testMessageChanged, this, &RulesPage::showVerdicts);
    connect(&workbench, &Workbench::trafficChanged, this, [this] {
        if (isLoaded()) {
            m_check->takeTraffic();
        }
    });
    connect(m_check, &DraftCheck::findingsChanged, this, &RulesPage::showFindings);
    connect(m_check, &DraftCheck::reviewed, this, &RulesPage::showReplay);
    connect(m_check, &DraftCheck::reviewSkipped, this,
            [this] { m_pane->replay().showNote(tr("The replay waits until the errors are gone.")); });
}

void RulesPage::connectRuleList()
{
    const auto addAndName = [this](const Rule& rule) {
        add(rule);
        m_editor->startNaming();
    };
    connect(m_list, &RuleList::chosen, this, [this](std::size_t rule) {
        warnOfUnreadInput();
        select(rule);
    });
    connect(m_list, &RuleList::addRequested, this, [=] { addAndName({"rule", SqlExpression()}); });
    connect(m_list, &RuleList::addCorrelationRequested, this, [=] { addAndName({"rule", CorrelationFilter()}); });
    connect(m_list, &RuleList::duplicateRequested, this, [this, addAndName] { addAndName(*current()); });
    connect(m_list, &RuleList::addFromMessageRequested, this, &RulesPage::addFromTestMessage);
    connect(m_list, &RuleList::addCatchAllRequested, this, &RulesPage::addCatchAll);
    connect(m_list, &RuleList::renameRequested, m_editor, &RuleEditor::startNaming);
    connect(m_list, &RuleList::deleteRequested, this, &RulesPage::deleteCurrent);
}

void RulesPage::setTestMessage(const Message& message)
{
    m_workbench.setTestMessage({message});
}

void RulesPage::makeRuleFrom(const Message& message)
{
    setTestMessage(message);
    addFromTestMessage();
}

void RulesPage::reveal(const QString& item)
{
    if (const std::optional<std::size_t> rule = m_draft.indexOf(item); rule && *rule != m_current) {
        warnOfUnreadInput();
        select(*rule);
    }
}

void RulesPage::load()
{
    const bool reverts = m_loaded == address();
    const QString name = reverts && current() ? current()->name : QString();
    m_loaded = {};
    m_saving = false;
    m_banner->dismiss();
    openTopic();
    m_draft = {entity()->description.rules, entity()->description.rules};
    m_loaded = address();
    select(m_draft.indexOf(name).value_or(0));
    m_workbench.refreshTraffic();
}

void RulesPage::follow(const CatalogChange& change)
{
    if (!entity() || !change.touchesTopic(address().topic())) {
        return;
    }
    if (change.redefinesTopic(address().topic()) && !m_saving) {
        takeSaved();
    }
    if (isVisible()) {
        m_workbench.refreshTraffic();
    }
}

void RulesPage::showEvent(QShowEvent*)
{
    m_workbench.refreshTraffic();
}

void RulesPage::save(Reply<> reply)
{
    if (!hasUnsavedEdits()) {
        reply(Done());
        return;
    }
    if (const std::optional<rules::Finding> refusal = m_check->refusal()) {
        reveal(refusal->rule);
        const QString obstacle =
            refusal->rule.isEmpty() ? refusal->message : tr("Rule '%1': %2").arg(refusal->rule, refusal->message);
        m_banner->showMessage(State::Error, tr("Not saved. %1").arg(obstacle));
        m_refused = true;
        reply(Error(ErrorKind::InvalidArgument, obstacle));
        return;
    }
    m_banner->dismiss();
    m_saving = true;
    broker().setRules(address(), m_draft.rules,
                      whileShown<EntityInfo>([this, reply, sent = m_draft.rules](const Result<EntityInfo>& result) {
                          if (result.ok()) {
                              catalog().record(result.value());
                              m_draft.saved = sent; // What the user has typed since stays an edit.
                          } else {
                              m_banner->showError(result.error().within(tr("Not saved")));
                          }
                          m_saving = false;
                          if (entity()) {
                              takeSaved();
                          }
                          reply(result.ok() ? Result<>(Done()) : Result<>(result.error()));
                      }));
}

void RulesPage::openTopic()
{
    m_workbench.open(address().topic());
    m_topic = m_workbench.savedRules();
    m_subscription = m_topic.indexOf(address().subscription).value();
    m_pane->replay().showNote({});
}

void RulesPage::takeSaved()
{
    const std::optional<Rule> shown = current() ? std::optional(*current()) : std::nullopt;
    openTopic();
    if (const QStringList conflicts = m_draft.rebase(entity()->description.rules); !conflicts.isEmpty()) {
        m_banner->showMessage(State::Warning, tr("Someone else has changed '%1' too. Saving replaces their version "
                                                 "with yours.")
                                                  .arg(conflicts.join("', '")));
        m_banner->offer(tr("Discard my edits"), [this] { discard(); });
    }
    const auto unchanged = shown ? std::ranges::find(m_draft.rules, *shown) : m_draft.rules.end();
    if (unchanged == m_draft.rules.end()) {
        select(shown ? m_draft.indexOf(shown->name).value_or(0) : 0);
    } else { // The editor keeps its cursor, its history and any unfinished row.
        m_current = static_cast<std::size_t>(unchanged - m_draft.rules.begin());
        draftChanged();
    }
}

void RulesPage::takeEdit()
{
    if (std::exchange(m_refused, false)) {
        m_banner->dismiss();
    }
    if (current()) {
        m_draft.rules[m_current] = m_editor->rule();
        draftChanged();
    }
}

void RulesPage::select(std::size_t rule)
{
    m_current = rule;
    m_pane->showRule(current());
    draftChanged();
}

void RulesPage::warnOfUnreadInput()
{
    if (const QString unread = m_editor->unreadInput(); !unread.isEmpty()) {
        m_banner->showMessage(State::Warning,
                              tr("The rule '%1' keeps its last valid values. %2").arg(current()->name, unread));
    }
}

void RulesPage::add(Rule rule)
{
    warnOfUnreadInput();
    rule.name = m_draft.freeName(rule.name);
    m_draft.rules.push_back(std::move(rule));
    select(m_draft.rules.size() - 1);
}

void RulesPage::addFromTestMessage()
{
    auto* dialog = new RuleFromMessageDialog(m_workbench.testMessage().message, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        add({"rule", dialog->filter()});
        m_editor->startNaming();
    });
    dialog->open();
}

void RulesPage::addCatchAll()
{
    const rules::CatchAll catchAll = rules::generateCatchAll(m_topic, address().subscription);
    if (catchAll.filter) {
        add({catchAllRuleName.toString(), *catchAll.filter});
    } else {
        m_banner->showMessage(State::Warning, catchAll.obstacle);
    }
}

void RulesPage::deleteCurrent()
{
    const Rule deleted = *current();
    m_draft.rules.erase(m_draft.rules.begin() + static_cast<std::ptrdiff_t>(m_current));
    select(m_current > 0 && m_current == m_draft.rules.size() ? m_current - 1 : m_current);
    m_banner->showMessage(State::Info, tr("The rule '%1' will be deleted when you save.").arg(deleted.name));
    m_banner->offer(tr("Keep it"), [this, deleted] { add(deleted); });
}

void RulesPage::applyFix(const rules::Finding& finding, const rules::Fix& fix)
{
    const std::optional<Rule> shown = current() ? std::optional(*current()) : std::nullopt;
    m_draft.rules = rules::fixed(m_draft.rules, finding, fix);
    const std::optional<std::size_t> same = shown ? m_draft.indexOf(shown->name) : std::nullopt;
    if (!same) {
        select(0);
        return;
    }
    m_current = *same;
    if (*current() != *shown) {
        m_editor->amendRule(*current());
    }
    draftChanged();
}

void RulesPage::draftChanged()
{
    m_topic.setRules(m_subscription, m_draft.rules);
    setUnsavedEdits(m_draft.isModified() || !m_editor->unreadInput().isEmpty());
    enableSave();
    m_pane->replay().setStale();
    m_check->start(m_subscription, current() ? current()->name : QString(),
                   current() ? m_editor->problem() : QString());
    showVerdicts();
}

void RulesPage::enableSave()
{
    m_pane->setUnsaved(hasUnsavedEdits(), broker().whyNot(client::Capability::Write));
}

void RulesPage::showReplay(const Review& review)
{
    if (isLoaded() && m_draft.isModified()) {
        m_pane->replay().showReview(review);
    } else {
        m_pane->replay().showNote(tr("Saved. Edits are replayed over recent messages here."));
    }
}

void RulesPage::showFindings()
{
    m_pane->showFindings(m_check->findings(), address().subscription, current());
}

void RulesPage::showVerdicts()
{
    if (!isLoaded()) {
        return;
    }
    const rules::TopicExplanation outcome = m_workbench.outcomeIn(m_topic);
    m_list->showRules(m_draft, m_current, outcome.subscriptions.at(m_subscription).verdicts, m_check->findings());
    m_test->showOutcome(outcome, current() ? std::vector{rules::RulePlace{m_subscription, m_current}}
                                           : std::vector<rules::RulePlace>());
}

bool RulesPage::isLoaded() const
{
    return address().isSubscription() && m_loaded == address();
}

const Rule* RulesPage::current() const
{
    return m_current < m_draft.rules.size() ? &m_draft.rules[m_current] : nullptr;
}

} // namespace busbar::ui
