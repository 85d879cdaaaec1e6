#pragma once

#include "support/answer.h"
#include "tests/ui/audit.h"
#include "ui/entities/page.h"

#include <QTemporaryDir>
#include <QTest>
#include <QWidget>

namespace busbar::ui {
class MainWindow;
}

namespace busbar::test {

class MemoryKeychain;
class RunningBroker;

inline constexpr int uiTimeout = 60'000;

/// Runs the event loop until `condition` holds. Throws Error, naming `what`, if it never does.
void waitUntil(const QString& what, const std::function<bool()>& condition);

/// Gives the application settings of its own, which go with this object, and the light scheme.
class ThrowawaySettings {
public:
    ThrowawaySettings();

private:
    QTemporaryDir m_folder;
};

/// The sample that the first-start page offers.
Topology sampleTopology();

QWidget* findVisible(QWidget& root, const QMetaObject& type, const QString& name);

/// The visible widget of that type, and object name if one is given, below `root`; an open dialog's first. Waits for
/// it.
template <typename Widget = QWidget>
Widget* find(QWidget& root, const QString& name = {})
{
    return static_cast<Widget*>(findVisible(root, Widget::staticMetaObject, name));
}

void click(QWidget& root, const QString& buttonName); ///< Waits until it is visible and enabled.

/// Audits the window. If $BUSBAR_SCREENSHOTS names a folder, it also saves the window, or its open dialog, there as
/// NAME-light.png and NAME-dark.png.
void screenshot(QWidget& window, const QString& name);

/// The real window at 1280×720 with fresh settings, connected over a socket to a real broker.
class Explorer {
public:
    /// Starts a broker in memory, and returns once the window shows its entities.
    explicit Explorer(const Topology& topology = {});

    /// The same on a broker that is already running.
    explicit Explorer(const QString& connectionString);

    ~Explorer();
    Q_DISABLE_COPY_MOVE(Explorer)

    QWidget& window() const;
    ui::Catalog& catalog() const;      ///< The window's, of the local broker.
    client::Namespace& broker() const; ///< A second client, to act and look behind the window's back.

    /// `explorer.ask<EntityInfo>([&](auto reply) { explorer.broker().entity(address, reply); })`. Throws Error.
    template <typename T = Done, typename Call>
    T ask(const Call& call) const
    {
        Answer<T> answer;
        call(answer.reply());
        return answer.value();
    }

    EntityInfo entity(const QString& path) const;
    void send(const QString& path, const std::vector<Message>& messages) const;
    std::vector<ReceivedMessage> peek(const QString& path) const;

    /// In the namespace that is in front.
    void goTo(const QString& path, std::optional<ui::Tab> tab = {}) const;
    void goTo(const ui::Destination& destination) const;

    /// Opens that broker as a remote namespace, over TLS if it has a data folder, and returns once its entities are in
    /// front.
    void addRemote(const QString& name, RunningBroker& remote) const;
    void unlock() const;

    RunningBroker& host() const { return *m_host; } ///< If it started one.
    MemoryKeychain& keychain() const { return *m_keychain; }
    void restartWindow(); ///< With the same settings and keychain.

    template <typename Widget = QWidget>
    Widget* find(const QString& name = {}) const
    {
        return test::find<Widget>(window(), name);
    }

    void click(const QString& buttonName) const { test::click(window(), buttonName); }
    void trigger(const QString& actionName) const;
    void screenshot(const QString& name) const { test::screenshot(window(), name); }

private:
    void open(const QString& connectionString);

    QString m_connectionString;
    std::shared_ptr<MemoryKeychain> m_keychain;
    std::unique_ptr<RunningBroker> m_host;
    std::unique_ptr<client::Namespace> m_broker;
    std::unique_ptr<ui::MainWindow> m_window;
};

} // namespace busbar::test
