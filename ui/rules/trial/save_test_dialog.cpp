#include "ui/rules/trial/save_test_dialog.h"

#include "rules/rule_tests.h"
#include "ui/rules/editor/conversion.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/note_list.h"

#include <QLineEdit>
#include <QPushButton>

namespace busbar::ui {
namespace {

std::vector<Note> expectationsOf(const RuleTest& test)
{
    std::vector<Note> notes;
    notes.reserve(test.expected.size());
    for (const RuleTest::Copy& copy : test.expected) {
        notes.push_back({copy.deadLettered ? Mark{"mail-x", State::Error, SaveTestDialog::tr("dead letter")}
                                           : Mark{"mail", State::Success},
                         copy.subscription, copy.message ? messageSummary(*copy.message) : QString()});
    }
    return notes;
}

} // namespace

SaveTestDialog::SaveTestDialog(Workbench& workbench, const rules::TopicRules& topic, QWidget* parent)
    : FormDialog(tr("Save as a rule test"), {}, parent), m_workbench(workbench),
      m_test(rules::recordTest(topic, {}, workbench.testMessage().message)), m_banner(new Banner),
      m_name(named(new QLineEdit, "testName", tr("Name of the test")))
{
    auto* expected = named(new NoteList, "expectedCopies", tr("Expected copies"));
    expected->setFrameShape(QFrame::StyledPanel);
    expected->setNotes(expectationsOf(m_test));
    expected->setPlaceholderText(tr("No subscription gets it."));
    m_name->setPlaceholderText(tr("such as: large EU orders reach billing"));

    addContent(m_banner);
    addContent(plainLabel(m_name->accessibleName()));
    addContent(m_name);
    addSentence(tr("The test passes as long as the topic makes exactly these copies of the message:"));
    addContent(expected, 1);
    connect(m_name, &QLineEdit::textChanged, this, &SaveTestDialog::takeName);
    takeName();
}

void SaveTestDialog::accept()
{
    std::vector<RuleTest> tests = m_workbench.tests();
    if (const auto old = std::ranges::find(tests, m_test.name, &RuleTest::name); old != tests.end()) {
        *old = m_test;
    } else {
        tests.push_back(m_test);
    }
    m_workbench.saveTests(tests, {this, [this](const Result<>& result) {
                                      if (result.ok()) {
                                          FormDialog::accept();
                                      } else {
                                          m_banner->showError(result.error());
                                      }
                                  }});
}

void SaveTestDialog::takeName()
{
    m_test.name = m_name->text().trimmed();
    const bool replaces = std::ranges::count(m_workbench.tests(), m_test.name, &RuleTest::name) > 0;
    acceptButton().setText(replaces ? tr("Replace the test") : tr("Save the test"));
    acceptButton().setEnabled(!m_test.name.isEmpty());
}

} // namespace busbar::ui
