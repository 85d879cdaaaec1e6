#include "ui/rules/rules_page.h"

#include "rules/catch_all.h"
#include "ui/rules/draft_check.h"
#include "ui/rules/editor/rule_editor.h"
#include "ui/rules/finding_list.h"
#include "ui/rules/rule_from_message_dialog.h"
#include "ui/rules/rule_list.h"
#include "ui/rules/trial/replay_view.h"
#include "ui/rules/trial/test_panel.h"
#include "ui/widgets/availability.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QPushButton>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace busbar::ui {
namespace {

/// A scroll area follows Tab by itself, but not the focus that a new row takes.
QWidget* scrollingToFocus(QWidget* content)
{
    auto* area = qobject_cast<QScrollArea*>(scrolling(content));
    QObject::connect(qApp, &QApplication::focusChanged, area, [area, content](QWidget*, QWidget* now) {
        if (content->isAncestorOf(now)) {
            QTimer::singleShot(0, now, [area, now] { area->ensureWidgetVisible(now, 0, 12); }); // Once it is laid out.
        }
    });
    return area;
}

} // namespace

RulesPage::RulesPage(client::Namespace& broker, Catalog& catalog, Workbench& workbench, QWidget* parent)
    : Page(broker, catalog, parent), m_workbench(workbench), m_check(new DraftCheck(workbench, m_topic, this)),
      m_banner(new Banner), m_list(new RuleList), m_editorOrEmpty(new QStackedWidget),
      m_editor(new RuleEditor(workbench.vocabulary())), m_findings(new FindingList),
      m_revert(named(new QPushButton(tr("Revert")), "revertRules", {})),
      m_save(named(new QPushButton(tr("Save")), "saveRules", {})), m_test(new TestPanel(workbench, m_topic))
{
    QToolButton* makeRule = iconButton("wand-sparkles", tr("Make a rule from this message…"));
    makeRule->setObjectName("makeRule");
    m_test->addTool(makeRule);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_list);
    splitter->addWidget(makeEditorPane());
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
    connect(m_revert, &QPushButton::clicked, this, &RulesPage::discard);
    connect(m_save, &QPushButton::clicked, this, [this] { save({this, [](const Result<>&) {}}); });
    connect(&workbench, &Workbench::testMessageChanged, this, &RulesPage::showVerdicts);
    connect(&workbench, &Workbench::trafficChanged, this, [this] {
        if (isLoaded()) {
            m_check->takeTraffic();
        }
    });
    connect(m_check, &DraftCheck::findingsChanged, this, &RulesPage::showFindings);
    connect(m_check, &DraftCheck::reviewed, this, &RulesPage::showReplay);
    connect(m_check, &DraftCheck::reviewSkipped, this,
            [this] { m_replay->showNote(tr("The replay waits until the errors are gone.")); });
    new QShortcut(QKeySequence("Ctrl+."), this, [this] { m_findings->takeFirstOffer(); });
}

QWidget* RulesPage::makeEditorPane()
{
    auto* empty = new EmptyState("funnel");
    empty->setText(tr("No rules"), tr("A subscription without rules receives nothing."));
    connect(empty->addButton(tr("Add a rule")), &QPushButton::clicked, m_list, &RuleList::addRequested);

    m_editorOrEmpty->addWidget(scrollingToFocus(m_editor));
    m_editorOrEmpty->addWidget(empty);
    m_findings->setMaximumHeight(fontMetrics().height() * 11);
    m_findings->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);

    m_save->setDefault(true);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_revert);
    buttons->addWidget(m_save);
    m_replay = new ReplayView(m_workbench, buttons);

    auto* pane = new QWidget;
    auto* layout = tightLayout<QVBoxLayout>(pane);
    layout->addWidget(m_editorOrEmpty, 1);
    layout->addWidget(m_findings);
    layout->addWidget(m_banner); // Beside Save, and where it moves nothing that the user is working on.
    layout->addWidget(m_replay);
    return pane;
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
    m_replay->showNote({});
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
    m_editor->setRule(current() ? *current() : Rule());
    m_editorOrEmpty->setCurrentIndex(current() ? 0 : 1);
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
    m_revert->setEnabled(hasUnsavedEdits());
    m_replay->setStale();
    m_check->start(m_subscription, current() ? current()->name : QString(),
                   current() ? m_editor->problem() : QString());
    showVerdicts();
}

void RulesPage::enableSave()
{
    allow(m_save, hasUnsavedEdits(), broker().whyNot(client::Capability::Write));
}

void RulesPage::showReplay(const Review& review)
{
    if (isLoaded() && m_draft.isModified()) {
        m_replay->showReview(review);
    } else {
        m_replay->showNote(tr("Saved. Edits are replayed over recent messages here."));
    }
}

void RulesPage::showFindings()
{
    const auto isHere = [&](const rules::Finding& finding) { return finding.subscription == address().subscription; };
    const auto isShown = [&](const rules::Finding& finding) {
        return isHere(finding) && current() && finding.rule == current()->name;
    };
    std::vector<rules::Finding> findings = m_check->findings();
    std::ranges::stable_sort(findings, {}, [&](const rules::Finding& finding) {
        return std::tuple(finding.severity == rules::Severity::Information, !isShown(finding), finding.severity);
    });

    std::vector<Advice> advice;
    for (const rules::Finding& finding : findings) {
        if (isHere(finding)) {
            advice.push_back(adviceFor(finding, isShown(finding) ? QString() : finding.rule, m_workbench,
                                       std::bind_front(&RulesPage::applyFix, this)));
        } else {
            advice.push_back(adviceFor(finding, finding.subscription, m_workbench, {}));
        }
    }
    m_findings->setAdvice(std::move(advice));
    std::erase_if(findings, std::not_fn(isShown));
    m_editor->underline(findings);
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
