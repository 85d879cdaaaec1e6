#pragma once

#include "ui/entities/connection.h"

class QAction;

namespace busbar::ui {

struct Actions;
class SendDialog;
class TestControls;
class TopologyCommands;
class Workspace;

/// Carries out the window's commands on one namespace, and says which are possible, while that one is in front.
class Commands : public QObject {
    Q_OBJECT

public:
    Commands(Workspace& workspace, const Connection& local, const Actions& actions, TestControls* controls);

    void setInFront(bool inFront);
    void setConnectionString(const QString& connectionString);
    void enableActions();

    void composeMessage();
    void importFiles(const QStringList& paths);

private:
    void on(QAction* action, std::function<void()> run);
    void connectEntityActions();
    void connectTopologyActions();
    void connectTestActions();
    void connectRemoteActions(const Connection& local);
    void createEntity(EntityKind kind);
    void confirmDelete();
    void confirmUnlock();

    Workspace& m_workspace;
    client::Namespace& m_broker;
    Catalog& m_catalog;
    const Actions& m_actions;
    TestControls* m_controls; ///< Null for a remote namespace.
    TopologyCommands* m_topology;
    SendDialog* m_sendDialog = nullptr;
    QString m_connectionString;
    bool m_inFront = false;
};

} // namespace busbar::ui
