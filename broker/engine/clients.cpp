#include "engine/clients.h"

namespace busbar::engine {

qint64 Clients::add(std::function<ClientInfo()> describe)
{
    m_clients.emplace(++m_lastId, std::move(describe));
    emit changed();
    return m_lastId;
}

void Clients::remove(qint64 id)
{
    m_clients.erase(id);
    emit changed();
}

std::vector<ClientInfo> Clients::all() const
{
    std::vector<ClientInfo> clients;
    clients.reserve(m_clients.size());
    for (const auto& [id, describe] : m_clients) {
        clients.emplace_back(describe()).id = id;
    }
    return clients;
}

} // namespace busbar::engine
