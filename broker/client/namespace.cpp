#include "client/namespace.h"

namespace busbar::client {

void Namespace::regenerateKey(KeySlot, Reply<Keys> reply)
{
    const Error refusal(ErrorKind::NotImplemented, tr("Only a Busbar broker's keys can be regenerated from here."));
    QMetaObject::invokeMethod(this, [reply, refusal] { reply(refusal); }, Qt::QueuedConnection);
}

void Namespace::send(const Address& target, const std::vector<Message>& messages, Reply<> reply)
{
    sendAndReport(target, messages, {this, [reply](const Result<SendReport>& result) {
                                         reply(result.ok() ? Result<>(Done()) : Result<>(result.error()));
                                     }});
}

Topology topologyOf(const std::vector<EntityInfo>& entities)
{
    Topology topology;
    for (const EntityInfo& entity : entities) {
        topology.entities.push_back(entity.description);
        topology.entities.back().accessPolicies.clear();
    }
    return topology;
}

} // namespace busbar::client
