#include "client/pubsub/calls.h"

#include "client/control_transport.h"

namespace busbar::client {
namespace {

PubSubStatus pubSubStatusFrom(const Json& json)
{
    JsonFields fields(json);
    return {fields.required<QString>("origin"),
            fields.required<PubSubSettings>("settings"),
            {fields.required<QString>("primaryKey"), fields.required<QString>("secondaryKey")}};
}

} // namespace

void readBlob(ControlTransport& control, const BlobName& name, Reply<QByteArray> reply)
{
    // In the query, where a name from a message cannot turn into another route.
    control.fetch({"GET", "blob?path=" + QUrl::toPercentEncoding(name.path())}, std::move(reply));
}

void readPubSub(ControlTransport& control, Reply<PubSubStatus> reply)
{
    control.call<PubSubStatus>({"GET", "pubsub"}, pubSubStatusFrom, std::move(reply));
}

void setPubSubSettings(ControlTransport& control, const PubSubSettings& settings, Reply<PubSubStatus> reply)
{
    control.call<PubSubStatus>({"PUT", "pubsub/settings", [settings] { return toJson(settings); }}, pubSubStatusFrom,
                               std::move(reply));
}

} // namespace busbar::client
