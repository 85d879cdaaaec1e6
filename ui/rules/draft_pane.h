#pragma once

#include "rules/finding.h"

#include <QWidget>

class QPushButton;
class QStackedWidget;

namespace busbar::ui {

class Banner;
class FindingList;
class ReplayView;
class RuleEditor;
class Workbench;

/// The middle of the Rules tab: the editor of one rule, above the draft's findings, its replay, Revert and Save.
class DraftPane : public QWidget {
    Q_OBJECT

public:
    explicit DraftPane(Workbench& workbench, QWidget* parent = nullptr);

    void showRule(const Rule* rule); ///< Null if the subscription has none.

    /// Errors come first, and then what is said about the rule that is shown. Fixes are offered only for
    /// `subscription`.
    void showFindings(std::vector<rules::Finding> findings, const QString& subscription, const Rule* shown);

    void setUnsaved(bool unsaved, const QString& whyNotSave);

    RuleEditor& editor() const { return *m_editor; }
    Banner& banner() const { return *m_banner; }
    ReplayView& replay() const { return *m_replay; }

signals:
    void addRequested();
    void fixChosen(const busbar::rules::Finding& finding, const busbar::rules::Fix& fix);
    void revertRequested();
    void saveRequested();

private:
    Workbench& m_workbench;
    QStackedWidget* m_editorOrEmpty;
    RuleEditor* m_editor;
    FindingList* m_findings;
    Banner* m_banner;
    QPushButton* m_revert;
    QPushButton* m_save;
    ReplayView* m_replay = nullptr;
};

} // namespace busbar::ui
