#pragma once

#include "ui/entities/page.h"
#include "ui/shell/actions.h"
#include "ui/shell/remotes/keychain.h"

#include <QMainWindow>

class QMenu;

namespace busbar::ui {

class Desk;

/// The explorer. It opens before there is a broker, and shows a page of the caller's until open() gives it one.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(std::shared_ptr<Keychain> keychain = systemKeychain(), QWidget* parent = nullptr);
    ~MainWindow() override;

    /// Takes ownership. Only before open().
    void showPlaceholder(QWidget* page);

    /// Starts watching the local broker, and lists the remote namespaces that the user has kept. Call it once.
    void open(std::unique_ptr<client::Namespace> broker, const QString& name);

    void setDataFolder(const QString& path) { m_dataFolder = path; } ///< For About.

    Desk* desk() const { return m_desk.get(); } ///< Null before open().

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void makeToolBar();
    QMenu* makeMoreMenu();

    Actions m_actions;
    QString m_dataFolder;
    std::shared_ptr<Keychain> m_keychain;
    std::unique_ptr<Desk> m_desk; ///< Last, so that its widgets go before what they refer to.
};

} // namespace busbar::ui
