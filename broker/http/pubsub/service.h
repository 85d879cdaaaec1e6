#pragma once

#include "http/api.h"
#include "http/pubsub/channel.h"
#include "http/pubsub/deferrals.h"
#include "model/pubsub.h"

#include <deque>

namespace busbar::http::pubsub {

/// The Invictus PubSub API, V1 and V2; docs/integration.md describes it. It must outlive the routes that it gives, and
/// the engine and the blob store must outlive it.
class Service : public QObject {
public:
    Service(engine::Engine& engine, blobs::Store& blobs);

    /// To come before the administration API, and after every other.
    std::vector<Api> apis();

    /// For the control API: the settings, and the keys to call with.
    std::vector<Route> controlRoutes(const access::Access& access);

    /// V1's Publish, for a flow's run. Answers later.
    void publish(const QByteArray& requestJson, const QString& runId, Reply<> reply);

    Channel v1() const;
    Channel v2() const;
    Deferrals& deferrals() { return m_deferrals; }

    /// How long ago a client's clock showed that time, counting what the broker's clock has skipped since.
    Duration ageOf(Time wallTime) const;

private:
    void adopt(const PubSubSettings& settings);
    void noteAdvance();

    engine::Engine& m_engine;
    blobs::Store& m_blobs;
    PubSubSettings m_settings;
    Deferrals m_deferrals;
    Duration m_clockOffset;
    std::optional<Time> m_pausedAt;
    std::deque<std::pair<Time, Duration>> m_skips; ///< The recent ones, and when they happened.
};

} // namespace busbar::http::pubsub
