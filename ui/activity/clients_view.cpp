#include "ui/activity/clients_view.h"

#include "ui/activity/poller.h"
#include "ui/activity/trace/journey_text.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QSplitter>

namespace busbar::ui {
namespace {

std::vector<TextTable::Cell> clientCells(const ClientInfo& client)
{
    return {{client.name},
            {QString(client.transport).remove("AMQP over ")},
            {formatRoughTime(client.connectedAt), State::Muted},
            {formatCount(client.linkCount)}};
}

std::vector<TextTable::Cell> linkCells(const LinkInfo& link)
{
    const bool receives = link.role == LinkRole::Receiver;
    QString role = link.role == LinkRole::Sender ? ClientsView::tr("Sends") : ClientsView::tr("Manages");
    if (receives) {
        role = link.receivesAndDeletes ? ClientsView::tr("Takes") : ClientsView::tr("Receives");
    }
    const QString session = link.sessionId ? ClientsView::tr(", session %1").arg(*link.sessionId) : QString();
    return {{role},
            {placeOf(link.entity) + session},
            {formatCount(link.messages)},
            {receives ? formatCount(link.credit) : QString()}};
}

} // namespace

ClientsView::ClientsView(client::Diagnostics& diagnostics, QWidget* parent)
    : LiveView(tr("Clients"), parent),
      m_clients(new RowTable<ClientInfo>("clients", tr("Clients"),
                                         {{tr("Client")}, {tr("Over"), 11}, {tr("Since"), 10}, {tr("Links"), 6}},
                                         clientCells)),
      m_links(new RowTable<LinkInfo>("links", tr("Links of the chosen client"),
                                     {{tr("Link"), 10}, {tr("Entity")}, {tr("Transfers"), 10}, {tr("Credit"), 7}},
                                     linkCells)),
      m_poller(new Poller(this, std::chrono::seconds(1), [this, &diagnostics] {
          diagnostics.clients(
              m_poller->reply<std::vector<ClientInfo>>(std::bind_front(&ClientsView::showClients, this)));
      }))
{
    m_clients->setPlaceholderText(
        tr("No program is connected over AMQP. An SDK connects when it first sends or receives."));
    auto* columns = new QSplitter;
    columns->setChildrenCollapsible(false);
    columns->addWidget(m_clients);
    columns->addWidget(m_links);
    columns->setSizes({540, 500});
    rememberLayout(columns, "clientPanes");
    setContent(columns);

    connect(m_clients, &TextTable::selectionMoved, this, [this] {
        const ClientInfo* client = m_clients->selected();
        m_links->setRows(client ? client->links : std::vector<LinkInfo>(), &LinkInfo::name);
    });
    connect(m_links, &QTableView::activated, this, [this](const QModelIndex& index) {
        emit goToRequested({m_links->rows().at(index.row()).entity.entity()});
    });
}

void ClientsView::showClients(const Result<std::vector<ClientInfo>>& clients)
{
    m_clients->setRows(clients.ok() ? clients.value() : std::vector<ClientInfo>(), &ClientInfo::id);
    setTitle(m_clients->rows().empty() ? tr("Clients") : countOf(std::ssize(m_clients->rows()), "client"));
    if (!m_clients->selected()) {
        m_clients->selectRow(0);
    }
}

} // namespace busbar::ui
