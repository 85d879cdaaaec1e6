#pragma once

#include "engine/engine.h"
#include "http/exchange.h"

namespace busbar::blobs {
class Store;
}

namespace busbar::http::pubsub {

class Fields;
struct Publication;

/// One version's topic, and the operations that both versions share. Each throws Error.
struct Channel {
    engine::Engine& engine;
    blobs::Store& blobs;
    QString name; ///< `PubSub V1`, for the trace.
    Address topic;
    QString container;
    qint64 claimCheckBytes;
    Duration timeToLive;

    Address subscription(const QString& subscriptionName) const { return {topic.name, subscriptionName}; }

    void requireTopic() const;
    void ensureTopic() const;

    /// Creates what is missing, and leaves the subscription with one rule. One with that filter stays as it is.
    void upsert(const QString& subscriptionName, const Rule& rule) const;

    /// Through a blob if it is large. The reply may come at once.
    void send(const Publication& publication, const QString& sender, Reply<> reply) const;

    /// The same for a client, which may meet a fault.
    void publish(Exchange& exchange, const Publication& publication, const Response& answer) const;
};

/// The filter for a Subscribe call's text, with hyphenated names in brackets. Throws Error if Azure would refuse it.
SqlExpression readFilter(const std::optional<QString>& text);

engine::Settlement readSettlement(const Fields& fields);

} // namespace busbar::http::pubsub
