#pragma once

#include "engine/engine.h"
#include "flows/network.h"
#include "flows/sent_contents.h"
#include "flows/services.h"
#include "model/flow_run.h"

namespace busbar::flows {

/// What all flows share. It outlives their runs.
struct Context : Services {
    explicit Context(Services services) : Services(std::move(services)), sent(engine) {}

    engine::Clock& clock() const { return engine.clock(); }

    /// Writes one line to the log, whatever the text holds, and without the broker's keys.
    void logAbout(const QString& flow, const QString& text) const;

    std::function<void()> changed;
    std::function<void(const FlowNotification&)> notify;
    SentContents sent;
    Network network;
    QObject background; ///< The parent of work that goes on after its run, such as an unsubscribe call.
};

/// Whether the same call may well succeed a little later.
inline bool isTransient(const Error& error)
{
    return error.kind() == ErrorKind::Unreachable || error.kind() == ErrorKind::Timeout ||
           error.kind() == ErrorKind::ServerBusy || error.kind() == ErrorKind::Storage;
}

/// The adapter's pause between attempts to reach what it reads from.
inline constexpr Duration reconnectInterval = std::chrono::minutes(1);

} // namespace busbar::flows
