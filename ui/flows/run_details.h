#pragma once

#include "model/flow_run.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QTableWidget;
class QTabWidget;

namespace busbar::ui {

/// One run: its steps, and the chosen step's input, output and attempts.
class RunDetails : public QWidget {
    Q_OBJECT

public:
    explicit RunDetails(QWidget* parent = nullptr);

    /// Another run opens on the step that matters most; the same one keeps the user's choice.
    void showRun(const FlowRun& run);
    const FlowRun& run() const { return m_run; }

signals:
    void traceRequested(const QString& id);
    void cancelRequested();
    void resubmitRequested();

private:
    QLayout* makeHeader();
    void showStep();
    QString traceId() const;

    FlowRun m_run;
    QLabel* m_title;
    QLabel* m_facts;
    QAction* m_trace;
    QAction* m_cancel;
    QAction* m_resubmit;
    QTableWidget* m_steps;
    QTabWidget* m_tabs;
    QPlainTextEdit* m_input;
    QPlainTextEdit* m_output;
    QTableWidget* m_attempts;
};

} // namespace busbar::ui
