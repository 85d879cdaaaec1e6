#pragma once

#include "ui/rules/workbench.h"

#include <QWidget>

namespace busbar::ui {

class Banner;
class NoteList;

struct TestRun {
    RuleTest test;
    QStringList failures;
};

/// A topic's rule tests with their results. Choosing one makes its message the test message.
class TestList : public QWidget {
    Q_OBJECT

public:
    /// It reports in the page's banner.
    TestList(Workbench& workbench, Banner& banner, QWidget* parent = nullptr);

    void showRuns(std::vector<TestRun> runs);

signals:
    void addRequested();

private:
    void acceptOutcome();
    void deleteTest();
    void store(const std::vector<RuleTest>& tests, const QString& done);
    const TestRun* selected() const;
    void enableButtons();

    Workbench& m_workbench;
    Banner& m_banner;
    std::vector<TestRun> m_runs;
    NoteList* m_list;
    QAction* m_accept;
    QAction* m_delete;
};

} // namespace busbar::ui
