#include "model/clients.h"

#include "model/json_form.h"

namespace busbar {

QStringList namesOf(LinkRole)
{
    return {"sender", "receiver", "management"};
}

BUSBAR_DEFINE_JSON(LinkInfo)
{
    field("name", it.name);
    field("role", it.role);
    field("entity", it.entity);
    field("sessionId", it.sessionId);
    field("receivesAndDeletes", it.receivesAndDeletes);
    field("credit", it.credit);
    field("messages", it.messages);
}

BUSBAR_DEFINE_JSON(ClientInfo)
{
    field("id", it.id);
    field("name", it.name);
    field("address", it.address);
    field("transport", it.transport);
    field("product", it.product);
    field("connectedAt", it.connectedAt);
    field("linkCount", it.linkCount);
    field("links", it.links);
}

} // namespace busbar
