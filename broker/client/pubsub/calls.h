#pragma once

#include "model/blob.h"
#include "model/data_folder.h"
#include "model/pubsub.h"
#include "model/result.h"

/// A Busbar broker's blob store and PubSub API, through Namespace::control(). They behave as Namespace's calls do.
namespace busbar::client {

class ControlTransport;

struct PubSubStatus {
    QString origin; ///< Where this client reaches the broker: `http://localhost:5672`.
    PubSubSettings settings;
    RootKeys keys;
};

/// Fails with EntityNotFound if there is no such blob.
void readBlob(ControlTransport& control, const BlobName& name, Reply<QByteArray> reply);

// These need a secret root key.
void readPubSub(ControlTransport& control, Reply<PubSubStatus> reply);
void setPubSubSettings(ControlTransport& control, const PubSubSettings& settings, Reply<PubSubStatus> reply);

} // namespace busbar::client
