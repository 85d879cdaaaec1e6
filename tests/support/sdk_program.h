#pragma once

#include "model/json.h"

/// A program on the official JS SDK, tests/interop/js/client.js, run to its end. These calls block, so the broker must
/// be on another thread or in another process. Each throws Error with the program's own words if it fails.
namespace busbar::test::sdk {

/// Installs the SDK on first use. Empty if it is there, else the reason for a QSKIP.
/// With CI=true, only a registry that does not answer is a reason; any other throws.
QString whyUnavailable();

/// `messages` is an array of the SDK's ServiceBusMessage, such as
/// `[{"body": "text", "messageId": "1", "applicationProperties": {"region": "EU"}}]`.
void send(const QString& connectionString, const QString& entity, const Json& messages);

/// Waits for that many messages, and completes each or, given a reason, dead-letters it. They have the keys `body`,
/// `messageId`, `subject`, `contentType`, `deliveryCount` and `applicationProperties`.
std::vector<Json> receive(const QString& connectionString, const QString& entity, int count,
                          const QString& deadLetterReason = {});

} // namespace busbar::test::sdk
