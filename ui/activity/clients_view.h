#pragma once

#include "client/diagnostics.h"
#include "ui/activity/live_view.h"
#include "ui/activity/row_table.h"

namespace busbar::ui {

class Poller;

/// The open AMQP connections, and the links of the chosen one. Opening a link goes to its entity.
class ClientsView : public LiveView {
    Q_OBJECT

public:
    explicit ClientsView(client::Diagnostics& diagnostics, QWidget* parent = nullptr);

private:
    void showClients(const Result<std::vector<ClientInfo>>& clients);

    RowTable<ClientInfo>* m_clients;
    RowTable<LinkInfo>* m_links;
    Poller* m_poller;
};

} // namespace busbar::ui
