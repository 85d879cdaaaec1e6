#pragma once

#include "ui/entities/page.h"
#include "ui/shell/actions.h"

#include <QMainWindow>

class QMenu;

namespace busbar::ui {

class Workspace;

/// The explorer. It opens before there is a broker, and shows a page of the caller's until open() gives it one.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(QWidget* parent = nullptr);
    ~MainWindow() override;

    /// Takes ownership. Only before open().
    void showPlaceholder(QWidget* page);

    /// Starts watching the namespace. Call it once.
    void open(std::unique_ptr<client::Namespace> broker, const QString& name);

    // These are null before open().
    Catalog* catalog() const { return m_catalog.get(); }
    Workspace* workspace() const { return m_workspace.get(); }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void makeToolBar();
    QMenu* makeMoreMenu();
    void showAbout();

    Actions m_actions;
    std::unique_ptr<client::Namespace> m_broker;
    std::unique_ptr<Catalog> m_catalog;
    std::unique_ptr<Workspace> m_workspace; ///< Last, so that its widgets go before what they refer to.
};

} // namespace busbar::ui
