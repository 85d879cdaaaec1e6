#pragma once

#include "engine/delivery.h"
#include "model/error.h"

#include <functional>

namespace busbar::engine {

struct ReceiverOptions {
    enum class Session { None, Named, NextAvailable };

    ReceiveMode mode = ReceiveMode::PeekLock;
    Session session = Session::None;
    QString sessionId;
    Duration sessionWait = std::chrono::seconds(65); ///< For NextAvailable; then it is closed with Timeout.
    QString name;                                    ///< Who receives, for the trace and the list of sessions.
    bool isForwarder = false;                        ///< The engine's own, which traces what it does itself.
};

/// Called from the event loop, never from inside a call on the receiver. Each may destroy the receiver.
struct ReceiverEvents {
    std::function<void(const Delivery&)> delivered;
    std::function<void(const Error&)> closed; ///< Its entity was deleted or disabled, or its session lock is lost.
    std::function<void()> drained;
    std::function<void(const QString& sessionId, Time lockedUntil)> sessionAccepted;
};

/// A standing request for messages. Destroying it frees its session; other locks last until they expire.
class Receiver {
public:
    static constexpr quint32 unlimitedCredit = std::numeric_limits<quint32>::max(); ///< Never used up.

    virtual ~Receiver() = default;

    /// How many more messages it takes. Each delivery uses one.
    virtual void setCredit(quint32 credit) = 0;

    /// Delivers what is available within the credit, gives up the rest of the credit, and reports `drained`.
    virtual void drain() = 0;

    /// Holds deliveries, and the end of a drain, while a peer is slow to read.
    virtual void setPaused(bool paused) = 0;
};

} // namespace busbar::engine
