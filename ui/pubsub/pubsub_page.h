#pragma once

#include "client/pubsub/calls.h"
#include "ui/entities/pane.h"

class QStackedWidget;
class QTabBar;

namespace busbar::ui {

class Banner;
class EmptyState;
class PubSubSettingsForm;

/// The section PubSub: the keys, each operation's URL with a command that calls it, and the settings.
class PubSubPage : public Pane {
    Q_OBJECT

public:
    PubSubPage(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

    void save(Reply<> reply) override;
    void discard() override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeContent();
    QLayout* makeKeys();
    QWidget* makeSettings();
    void load();
    void showStatus(const client::PubSubStatus& status);
    void regenerate(bool isPrimary);

    client::PubSubStatus m_status;
    QStackedWidget* m_stack;
    EmptyState* m_unavailable;
    QWidget* m_content = nullptr; ///< This and what it holds are made once there is something to show.
    Banner* m_banner;
    QTabBar* m_tabBar = nullptr;
    PubSubSettingsForm* m_form = nullptr;
};

} // namespace busbar::ui
