#pragma once

#include "ui/entities/page.h"

class QStackedWidget;

namespace busbar::ui {

struct Actions;
class Banner;
class EntityTree;
class EntityView;
class OverviewPage;
class SendDialog;
class StatusStrip;

/// Everything that the window shows of one namespace, and the way from one entity to another.
class Workspace : public QWidget {
    Q_OBJECT

public:
    /// The broker, the catalog and the actions must outlive it.
    Workspace(const QString& name, client::Namespace& broker, Catalog& catalog, const Actions& actions,
              QWidget* parent = nullptr);

    /// Asks about unsaved edits first. An empty address is the overview.
    void goTo(const Destination& destination);

    void rememberPlace() const; ///< The next start opens there.

    bool hasUnsavedEdits() const;

    /// Runs `proceed` once the user has saved or discarded every edit; never, if they cancel or saving fails.
    void settleEdits(const std::function<void()>& proceed);

    Banner& banner() const { return *m_banner; }

private:
    void connectActions();
    void connectTopologyActions();
    void connectBroker();
    void enableActions();
    void follow(const CatalogChange& change);
    void leaveDeletedEntity();
    void showDestination(const Destination& destination);

    void createEntity(EntityKind kind);
    void confirmDelete();
    void composeMessage();

    client::Namespace& m_broker;
    Catalog& m_catalog;
    const Actions& m_actions;
    QAction* m_delete;
    Banner* m_outage;
    Banner* m_banner;
    EntityTree* m_tree = nullptr;
    QStackedWidget* m_stack;
    OverviewPage* m_overview;
    EntityView* m_entityView;
    StatusStrip* m_status;
    SendDialog* m_sendDialog = nullptr;
    QString m_connectionString;
    std::optional<Destination> m_awaited; ///< Where to go once the catalog has it.
};

} // namespace busbar::ui
