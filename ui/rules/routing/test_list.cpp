#include "ui/rules/routing/test_list.h"

#include "rules/rule_tests.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/note_list.h"

#include <QAction>
#include <QToolButton>

namespace busbar::ui {
namespace {

Note noteOf(const TestRun& run)
{
    if (!run.failures.isEmpty()) {
        return {{"circle-x", State::Error, TestList::tr("fails")}, run.test.name, run.failures.join(' ')};
    }
    QStringList names;
    for (const RuleTest::Copy& copy : run.test.expected) {
        names.append(copy.deadLettered ? TestList::tr("%1 (dead letter)").arg(copy.subscription) : copy.subscription);
    }
    return {{"circle-check", State::Success, TestList::tr("passes")},
            run.test.name,
            names.isEmpty() ? TestList::tr("Goes nowhere") : TestList::tr("Goes to %1").arg(names.join(", "))};
}

} // namespace

TestList::TestList(Workbench& workbench, Banner& banner, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_banner(banner),
      m_list(named(new NoteList, "ruleTests", tr("Rule tests"))),
      m_accept(new QAction(icon("check"), tr("Expect this outcome"), this)),
      m_delete(new QAction(icon("trash-2"), tr("Delete"), this))
{
    const QString whyNot = workbench.whyNot(client::Capability::RuleTests);
    m_list->setPlaceholderText(whyNot.isEmpty() ? tr("Save the test message as a test. It then runs whenever a rule "
                                                     "changes, and is exported with the topology.")
                                                : whyNot);
    auto* add = new QAction(icon("plus"), tr("Save the test message…"), this);
    add->setEnabled(whyNot.isEmpty());
    m_accept->setToolTip(tr("Make the test expect what the topic does now"));
    m_delete->setShortcut(QKeySequence::Delete);
    m_delete->setShortcutContext(Qt::WidgetShortcut);
    m_list->addAction(m_delete);

    auto* bar = tightLayout<QHBoxLayout>();
    bar->setContentsMargins(4, 3, 4, 3);
    bar->addWidget(named(actionButton(add), "addTest", {}));
    bar->addStretch();
    bar->addWidget(named(actionButton(m_accept), "acceptOutcome", {}));
    bar->addWidget(named(actionButton(m_delete), "deleteTest", {}));
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_list);
    layout->addLayout(bar);

    connect(add, &QAction::triggered, this, &TestList::addRequested);
    connect(m_accept, &QAction::triggered, this, &TestList::acceptOutcome);
    connect(m_delete, &QAction::triggered, this, &TestList::deleteTest);
    connect(m_list, &NoteList::itemSelectionChanged, this, &TestList::enableButtons);
    connect(m_list, &NoteList::chosen, this,
            [this](int row) { m_workbench.setTestMessage(testMessageOf(m_runs.at(row).test)); });
    enableButtons();
}

void TestList::showRuns(std::vector<TestRun> runs)
{
    m_runs = std::move(runs);
    std::vector<Note> notes;
    std::ranges::transform(m_runs, std::back_inserter(notes), noteOf);
    m_list->setNotes(std::move(notes));
    enableButtons();
}

void TestList::acceptOutcome()
{
    const RuleTest& old = selected()->test;
    std::vector<RuleTest> tests = m_workbench.tests();
    std::ranges::replace(tests, old, rules::recordTest(m_workbench.savedRules(), old.name, old.message));
    store(tests, tr("The test '%1' now expects what the topic does.").arg(old.name));
}

void TestList::deleteTest()
{
    std::vector<RuleTest> tests = m_workbench.tests();
    std::erase(tests, selected()->test);
    store(tests, tr("The test '%1' is deleted.").arg(selected()->test.name));
}

void TestList::store(const std::vector<RuleTest>& tests, const QString& done)
{
    const auto report = [this, done, before = m_workbench.tests(),
                         topic = m_workbench.topic()](const Result<>& result) {
        if (!result.ok()) {
            m_banner.showError(result.error());
        } else if (!done.isEmpty() && topic == m_workbench.topic()) {
            m_banner.showMessage(State::Success, done);
            m_banner.offer(tr("Undo"), [this, before] { store(before, {}); });
        }
    };
    m_workbench.saveTests(tests, {this, report});
}

const TestRun* TestList::selected() const
{
    const int row = m_list->selectedItems().isEmpty() ? -1 : m_list->currentRow();
    return row >= 0 && row < std::ssize(m_runs) ? &m_runs[row] : nullptr;
}

void TestList::enableButtons()
{
    m_delete->setEnabled(selected() != nullptr);
    m_accept->setEnabled(selected() && !selected()->failures.isEmpty());
}

} // namespace busbar::ui
