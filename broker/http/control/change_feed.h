#pragma once

#include "engine/engine.h"
#include "http/exchange.h"
#include "model/json.h"

#include <QTimer>

namespace busbar::http::control {

/// Turns the engine's changes into server-sent events: at most ten a second, and none while nothing happens.
/// A reader that falls behind is remembered by the addresses it has missed, and then gets their latest state.
class ChangeFeed : public QObject {
    Q_OBJECT

public:
    explicit ChangeFeed(engine::Engine& engine);

    /// Streams to the exchange until it ends.
    void addReader(Exchange& exchange);

private:
    class Reader;

    void schedule();
    void publish();

    engine::Engine& m_engine;
    std::vector<QPointer<Reader>> m_readers;
    QTimer m_timer;
};

Json clockJson(const engine::Clock& clock);

} // namespace busbar::http::control
