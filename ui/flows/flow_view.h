#pragma once

#include "client/flows/flows.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QPushButton;
class QStackedWidget;
class QTabBar;

namespace busbar::ui {

class Banner;
class Catalog;
class CopyField;
class FlowActions;
class FlowEditor;
class RunHistory;

/// One flow, with its runs and its definition; or a new one that is yet to be created.
class FlowView : public QWidget {
    Q_OBJECT

public:
    FlowView(client::Flows& flows, const Catalog& catalog, QWidget* parent = nullptr);

    void showFlow(const FlowInfo& flow);
    void follow(const FlowInfo& flow); ///< The same flow after a change. Edits stay.
    void showDraft(const Flow& flow);

    bool isDraft() const { return m_isDraft; }
    const QString& flowName() const { return m_flow.flow.name; }
    bool isEdited() const;

    void save(Reply<> reply); ///< Shows any error, and then answers.
    void revert();

signals:
    void edited();
    void stored(const busbar::FlowInfo& flow);
    void left(); ///< The flow was deleted, or the draft given up.
    void traceRequested(const QString& id);

private:
    QLayout* makeHeader();
    QWidget* makeTriggerUrl();
    QWidget* makeDefinition();
    void showState();
    void noteEdits();

    client::Flows& m_flows;
    FlowInfo m_flow;
    bool m_isDraft = false;
    QLabel* m_title;
    QLineEdit* m_name;
    QLabel* m_state;
    QTabBar* m_tabBar;
    FlowActions* m_actions;
    QWidget* m_commands;
    Banner* m_condition;
    QString m_conditionText;
    Banner* m_banner;
    QWidget* m_urlRow = nullptr;
    CopyField* m_url;
    QStackedWidget* m_stack;
    RunHistory* m_history;
    FlowEditor* m_editor;
    QPushButton* m_revert;
    QPushButton* m_save;
};

} // namespace busbar::ui
