#pragma once

#include "ui/entities/connection.h"
#include "ui/entities/pane.h"

class QStackedWidget;

namespace busbar::ui {

struct Actions;
class ActivityPanel;
class Banner;
class Commands;
class EntityView;
class OverviewPage;
class StatusStrip;

/// Everything that the window shows of one namespace beside the tree, and the way from one place in it to another.
class Workspace : public QWidget {
    Q_OBJECT

public:
    /// The connections and the actions must outlive it.
    Workspace(const Connection& connection, const Connection& local, const Actions& actions, QWidget* parent = nullptr);

    const Connection& connection() const { return m_connection; }
    Commands& commands() const { return *m_commands; }
    Banner& banner() const { return *m_banner; }
    StatusStrip& statusStrip() const { return *m_status; } ///< Has no parent until the caller gives it one.
    std::vector<Section> sections() const;

    const Destination& destination() const { return m_shown; }
    Pane* pane() const; ///< The one in front; null on the overview.

    void goTo(const Destination& destination);            ///< Asks about unsaved edits first.
    void goOnceKnown(const Destination& destination);     ///< When the catalog next changes, if it then has the entity.
    void showDestination(const Destination& destination); ///< Drops unsaved edits.
    void showTabAt(int index);

    // From one run to the next. Only for the local broker.
    void rememberPlace() const;
    void restorePlace();

    bool hasUnsavedEdits() const;

    /// Runs `proceed` once the user has saved or discarded every edit; never, if they cancel or saving fails.
    void settleEdits(const std::function<void()>& proceed);

signals:
    void moved(); ///< Also when it stays, although another place was asked for.
    void branchesChanged(busbar::ui::Section section, const std::vector<busbar::ui::Branch>& branches);

private:
    void addSection(Section section, Pane* pane);
    void connectBroker();
    void follow(const CatalogChange& change);
    void leaveDeletedEntity();

    const Connection& m_connection;
    Banner* m_outage;
    Banner* m_banner;
    QStackedWidget* m_stack;
    OverviewPage* m_overview;
    EntityView* m_entityView;
    std::map<Section, Pane*> m_sections;
    ActivityPanel* m_activity = nullptr;
    StatusStrip* m_status;
    Commands* m_commands = nullptr;
    Destination m_shown;
    std::optional<Destination> m_awaited;
};

} // namespace busbar::ui
