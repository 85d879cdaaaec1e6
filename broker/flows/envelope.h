#pragma once

#include "flows/cargo.h"

/// The JSON forms in which other systems show a whole message.
namespace busbar::flows {

/// Connxio's `ConnxioServiceBusMessage`, with its 25 members. Throws Error unless the content is UTF-8.
QByteArray printEnvelope(const Cargo& cargo);

struct OpenedEnvelope {
    Message message; ///< Without a body.
    QByteArray content;
};

/// Reads the 14 members that a sender may set, in any letter case. Throws Error for content that is no envelope.
OpenedEnvelope openEnvelope(QByteArrayView content);

/// The output of a Logic Apps Service Bus trigger, with the application properties among its `Properties`.
QByteArray printTriggerOutput(const Cargo& cargo);

} // namespace busbar::flows
