#pragma once

#include "engine/engine.h"
#include "http/exchange.h"

namespace busbar::http::control {

struct ReceiveRequest {
    quint32 count = 1;
    Duration wait{}; ///< For the first message.
    engine::ReceiverOptions options;
};

/// Receives on behalf of HTTP clients, which have no link to keep a session locked between requests. So a session
/// stays locked here until the messages taken from it are settled, or its lock expires.
class Receiving : public QObject {
    Q_OBJECT

public:
    explicit Receiving(engine::Engine& engine) : m_engine(engine) {}

    /// Answers the exchange with locked messages, or with none after the wait.
    void receive(Exchange& exchange, const Address& source, const ReceiveRequest& request);

    /// Settles every lock that it can, and then throws the first Error.
    void settle(const Address& source, const std::vector<QUuid>& lockTokens, engine::Settlement::Outcome outcome);

private:
    class Batch;

    engine::Engine& m_engine;
    QHash<QUuid, Batch*> m_sessionBatches; ///< By the lock tokens they have outstanding.
};

void respondWithMessages(Exchange& exchange, const std::vector<engine::Delivery>& deliveries);

} // namespace busbar::http::control
