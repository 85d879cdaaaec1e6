#pragma once

#include "model/key_mask.h"
#include "model/result.h"

#include <QUrl>

namespace busbar::blobs {
class Store;
}

namespace busbar::engine {
class Engine;
}

namespace busbar::flows {

/// The parts of the broker that flows use. They must outlive the flows.
struct Services {
    engine::Engine& engine;
    blobs::Store& blobs;
    QUrl origin; ///< Where the broker listens: `http://localhost:5672`.

    /// PubSub V1's Publish, given its JSON request.
    std::function<void(const QByteArray& request, const QString& runId, Reply<> reply)> publish;

    const KeyMask& keys; ///< The broker's own.
};

} // namespace busbar::flows
