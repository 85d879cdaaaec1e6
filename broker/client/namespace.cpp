#include "client/namespace.h"

#include "client/message_tools.h"

namespace busbar::client {
namespace {

void actAndCount(Namespace& space, const Address& source, const ActionRequest& request, const Reply<qint64>& reply)
{
    auto* job = new Job(&space);
    space.messageTools().actOnAll(source, request, *job, {job, [job, reply](const Result<ActionReport>& report) {
                                                              job->deleteLater();
                                                              reply(report.ok()
                                                                        ? Result<qint64>(report.value().done.total())
                                                                        : Result<qint64>(report.error()));
                                                          }});
}

} // namespace

void Namespace::purge(const Address& source, Reply<qint64> reply)
{
    actAndCount(*this, source, {{.states = {ShownState::Active}}, {ActionKind::Delete}}, reply);
}

void Namespace::resubmit(const Address& entity, const std::optional<std::vector<qint64>>& sequenceNumbers,
                         Reply<qint64> reply)
{
    actAndCount(*this, entity,
                {sequenceNumbers ? MessageSelection::of(*sequenceNumbers) : MessageSelection(), {ActionKind::Resubmit}},
                reply);
}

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
