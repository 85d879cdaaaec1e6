#pragma once

#include "ui/entities/connection.h"
#include "ui/entities/page.h"

class QLabel;
class QStackedWidget;
class QTabBar;

namespace busbar::ui {

class RoutingPage;
class RulesPage;

/// One entity: its name, and the tabs that its kind has.
class EntityView : public QWidget {
    Q_OBJECT

public:
    EntityView(const Connection& connection, const Connection& local, QAction* deleteAction, QWidget* parent = nullptr);

    /// Drops unsaved edits if it is another entity, so settle them first. An empty address shows nothing.
    void showDestination(const Destination& destination);

    const Address& address() const { return m_address; }
    Tab tab() const { return m_tab; }
    Page& page(Tab tab) const { return *m_pages.at(tab); }
    void showTab(Tab tab);
    void showTabAt(int index);
    void tryOnRules(const Message& message); ///< Makes it the test message of this topic or subscription.

    std::optional<Tab> firstUnsavedTab() const;

signals:
    void goToRequested(const busbar::ui::Destination& destination);
    void noticed(busbar::ui::State state, const QString& text);
    void sendRequested();
    void subscriptionRequested();
    void unsavedEditsChanged();

private:
    QLayout* makeHeader(QAction* deleteAction);
    void addPage(Tab tab, Page* page);
    void addMessagesPage(Tab tab, SubQueue subQueue, const Connection& connection, const Connection& local);
    void showTitles();

    Catalog& m_catalog;
    Address m_address;
    Tab m_tab = Tab::Messages;
    std::vector<Tab> m_tabs; ///< Those in the bar.
    std::map<Tab, Page*> m_pages;
    QLabel* m_icon;
    QLabel* m_title;
    QLabel* m_traits;
    QTabBar* m_tabBar;
    QStackedWidget* m_stack;
    RulesPage* m_rules = nullptr;
    RoutingPage* m_routing = nullptr;
};

QString tabName(Tab tab);

} // namespace busbar::ui
