#pragma once

#include "ui/entities/tree_model.h"

#include <QWidget>

class QStackedWidget;

namespace busbar::ui {

struct Actions;
class EntityTree;
class Workspace;

/// The tree of every open namespace, beside the workspace of the one in front. Files dropped on it are imported there.
class Desk : public QWidget {
    Q_OBJECT

public:
    /// The actions must outlive it.
    Desk(std::unique_ptr<Connection> local, const Actions& actions, QWidget* parent = nullptr);
    ~Desk() override;

    /// It is not contacted until the user goes there.
    const Connection& add(std::unique_ptr<Connection> connection);
    void remove(const Connection& connection);
    QStringList names() const;

    Workspace& local() const { return *m_open.front().workspace; }
    Workspace& front() const { return *m_front; }

    void goTo(const Place& place); ///< Asks about unsaved edits first.
    void rememberPlace() const;    ///< The next start opens at the local broker's.

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    struct Open {
        std::unique_ptr<Connection> connection;
        Workspace* workspace = nullptr;
    };

    Workspace& workspaceOf(Open& open);
    void bringToFront(Workspace& workspace);
    void markPlace();
    void switchFocus(); ///< Between the tree and the page.
    void showMenu(const QPoint& point);

    const Actions& m_actions;
    EntityTree* m_tree = nullptr;
    QStackedWidget* m_workspaces;
    QStackedWidget* m_strips;
    std::vector<Open> m_open; ///< The local broker first.
    Workspace* m_front = nullptr;
};

} // namespace busbar::ui
