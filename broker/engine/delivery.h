#pragma once

#include "model/message_codec.h"

namespace busbar::engine {

/// A stored message on its way to a receiver or a browser.
struct Delivery {
    EncodedMessage encoded;
    Stamp stamp;

    ReceivedMessage decoded() const { return {decode(encoded), stamp}; }
};

enum class ReceiveMode { PeekLock, ReceiveAndDelete };

/// A receiver's verdict on a locked message.
struct Settlement {
    enum class Outcome {
        Complete,
        Abandon,
        Release, ///< Like Abandon, but no delivery is counted.
        Defer,
        DeadLetter,
        Activate, ///< Like Release, and a deferred message is active again.
    };

    Outcome outcome = Outcome::Complete;
    Properties properties; ///< Merged into the message's. A dead letter's reason and description go here.
};

} // namespace busbar::engine
