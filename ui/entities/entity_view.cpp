#include "ui/entities/entity_view.h"

#include "ui/entities/entity_text.h"
#include "ui/entities/properties_page.h"
#include "ui/messages/messages_page.h"
#include "ui/messages/sessions/sessions_page.h"
#include "ui/rules/routing_page.h"
#include "ui/rules/rules_page.h"
#include "ui/rules/workbench.h"
#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/header_tab_bar.h"
#include "ui/widgets/helpers.h"

#include <QStackedWidget>
#include <QToolButton>

namespace busbar::ui {
namespace {

std::vector<Tab> tabsOf(const EntityDescription& entity)
{
    if (entity.kind == EntityKind::Topic) {
        return {Tab::Routing, Tab::Messages, Tab::Properties};
    }
    std::vector<Tab> tabs{Tab::Messages, Tab::DeadLetters};
    if (entity.settings.requiresSession) {
        tabs.push_back(Tab::Sessions);
    }
    if (entity.kind == EntityKind::Subscription) {
        tabs.push_back(Tab::Rules);
    }
    tabs.push_back(Tab::Properties);
    return tabs;
}

QString tabTitle(Tab tab, const EntityInfo& entity)
{
    const std::map<Tab, qint64> counts{{Tab::Messages, waitingMessages(entity.counts)},
                                       {Tab::DeadLetters, allDeadLetters(entity.counts)},
                                       {Tab::Rules, std::ssize(entity.description.rules)}};
    const bool scheduledOnly = tab == Tab::Messages && entity.description.kind == EntityKind::Topic;
    const QString name = scheduledOnly ? EntityView::tr("Scheduled") : tabName(tab);
    return counts.contains(tab) && counts.at(tab) > 0 ? name + "  " + formatCount(counts.at(tab)) : name;
}

} // namespace

QString tabName(Tab tab)
{
    return QStringList{EntityView::tr("Routing"),  EntityView::tr("Messages"), EntityView::tr("Dead letters"),
                       EntityView::tr("Sessions"), EntityView::tr("Rules"),    EntityView::tr("Properties")}
        .at(static_cast<int>(tab));
}

EntityView::EntityView(const Connection& connection, const Connection& local, QAction* deleteAction, QWidget* parent)
    : QWidget(parent), m_catalog(connection.catalog()), m_icon(new QLabel), m_title(headingLabel({}, 1.3)),
      m_traits(plainLabel({}, State::Muted)), m_tabBar(named(new HeaderTabBar, "entityTabs", tr("Tabs"))),
      m_stack(new QStackedWidget)
{
    client::Namespace& broker = connection.broker();
    Catalog& catalog = connection.catalog();
    auto* workbench = new Workbench(broker, catalog);
    m_rules = new RulesPage(broker, catalog, *workbench);
    m_routing = new RoutingPage(broker, catalog, *workbench);
    addPage(Tab::Routing, m_routing);
    addMessagesPage(Tab::Messages, SubQueue::Main, connection, local);
    addMessagesPage(Tab::DeadLetters, SubQueue::DeadLetter, connection, local);
    addPage(Tab::Sessions, new SessionsPage(broker, catalog));
    addPage(Tab::Rules, m_rules);
    addPage(Tab::Properties, new PropertiesPage(broker, catalog));

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addLayout(makeHeader(deleteAction));
    layout->addWidget(separatorLine());
    layout->addWidget(m_stack, 1);
    workbench->setParent(this); // As the last child, it outlives the pages that use it.

    connect(m_routing, &RoutingPage::subscriptionRequested, this, &EntityView::subscriptionRequested);
    connect(m_tabBar, &QTabBar::currentChanged, this, &EntityView::showTabAt);
    connect(&catalog, &Catalog::changed, this, &EntityView::showTitles);
    onThemeChange(this, [this] { showTitles(); });
}

QLayout* EntityView::makeHeader(QAction* deleteAction)
{
    m_title->setObjectName("entityTitle");
    m_title->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_title->setMinimumWidth(1);
    m_traits->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* remove = actionButton(deleteAction);
    remove->setObjectName("removeEntity");
    remove->setToolButtonStyle(Qt::ToolButtonIconOnly);

    auto* header = new QHBoxLayout;
    header->setContentsMargins(12, 0, 6, 0);
    header->setSpacing(8);
    header->addWidget(m_icon);
    header->addWidget(m_title);
    header->addWidget(m_traits, 1);
    header->addWidget(m_tabBar);
    header->addWidget(remove);
    return header;
}

void EntityView::addPage(Tab tab, Page* page)
{
    m_pages[tab] = page;
    m_stack->addWidget(page);
    connect(page, &Page::goToRequested, this, &EntityView::goToRequested);
    connect(page, &Page::noticed, this, &EntityView::noticed);
    connect(page, &Page::unsavedEditsChanged, this, &EntityView::showTitles);
    connect(page, &Page::unsavedEditsChanged, this, &EntityView::unsavedEditsChanged);
}

void EntityView::addMessagesPage(Tab tab, SubQueue subQueue, const Connection& connection, const Connection& local)
{
    auto* messages = new MessagesPage(subQueue, connection.broker(), m_catalog);
    messages->setLocalBroker(connection.remote() ? &local.broker() : nullptr);
    addPage(tab, messages);
    connect(messages, &MessagesPage::sendRequested, this, &EntityView::sendRequested);
    connect(messages, &MessagesPage::ruleRequested, this, [this](const Message& message) {
        showTab(Tab::Rules);
        m_rules->makeRuleFrom(message);
    });
    connect(messages, &MessagesPage::testRequested, this, &EntityView::tryOnRules);
}

void EntityView::tryOnRules(const Message& message)
{
    if (m_address.isSubscription()) {
        showTab(Tab::Rules);
        m_rules->setTestMessage(message);
    } else {
        showTab(Tab::Routing);
        m_routing->setTestMessage(message);
    }
}

void EntityView::showDestination(const Destination& destination)
{
    const EntityInfo* entity = m_catalog.find(destination.entity);
    if (!entity || destination.entity != m_address) {
        m_address = entity ? entity->description.address : Address();
        for (const auto& [tab, page] : m_pages) {
            page->leave();
        }
    }
    if (!entity) {
        return;
    }

    const bool wasTopic = !m_tabs.empty() && m_tabs.front() == Tab::Routing;
    if (const std::vector<Tab> tabs = tabsOf(entity->description); tabs != m_tabs) {
        const QSignalBlocker blocker(m_tabBar);
        m_tabs = tabs;
        while (m_tabBar->count() > 0) {
            m_tabBar->removeTab(0);
        }
        std::ranges::for_each(m_tabs, [this](Tab tab) { m_tabBar->addTab(tabName(tab)); });
        m_tabBar->updateGeometry(); // Qt 6.4 leaves this out while the bar is hidden.
    }
    // A topic's scheduled messages are not what someone who was reading a queue wants to see.
    const bool keepsTab = m_tab != Tab::Messages || wasTopic;
    const Tab wanted = destination.tab.value_or(keepsTab ? m_tab : m_tabs.front());
    showTab(std::ranges::count(m_tabs, wanted) > 0 ? wanted : m_tabs.front());
    if (!destination.item.isEmpty()) {
        page(m_tab).reveal(destination.item);
    }
}

void EntityView::showTabAt(int index)
{
    if (index >= 0 && index < std::ssize(m_tabs) && !m_address.name.isEmpty()) {
        showTab(m_tabs[index]);
    }
}

void EntityView::showTab(Tab tab)
{
    m_tab = tab;
    {
        const QSignalBlocker blocker(m_tabBar);
        m_tabBar->setCurrentIndex(static_cast<int>(std::ranges::find(m_tabs, tab) - m_tabs.begin()));
    }
    page(tab).showEntity(m_address);
    m_stack->setCurrentWidget(&page(tab));
    showTitles();
}

void EntityView::showTitles()
{
    const EntityInfo* entity = m_catalog.find(m_address);
    if (!entity) {
        return;
    }
    const EntityDescription& description = entity->description;
    m_icon->setPixmap(kindIcon(description.kind).pixmap(18));
    m_title->setText(shortName(m_address));
    m_title->setToolTip(plainToolTip(m_address.path()));
    m_traits->setText((QStringList(kindName(description.kind)) + traitsOf(description.settings)).join(" · "));
    for (int index = 0; index < m_tabBar->count(); ++index) {
        const Tab tab = m_tabs[index];
        m_tabBar->setTabText(index, tabTitle(tab, *entity) + (page(tab).hasUnsavedEdits() ? " •" : ""));
        const bool alarming = tab == Tab::DeadLetters && allDeadLetters(entity->counts) > 0;
        m_tabBar->setTabTextColor(index, alarming ? stateColor(State::Error) : QColor());
    }
}

std::optional<Tab> EntityView::firstUnsavedTab() const
{
    const auto unsaved =
        std::ranges::find_if(m_pages, [](const auto& entry) { return entry.second->hasUnsavedEdits(); });
    return unsaved == m_pages.end() ? std::nullopt : std::optional(unsaved->first);
}

} // namespace busbar::ui
