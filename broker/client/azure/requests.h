#pragma once

#include "client/azure/messaging.h"

/// The bytes of Service Bus's operations, as its SDKs write and read them.
namespace busbar::client::azure {

Request peekRequest(qint64 fromSequenceNumber, qint64 count);
Request cancelRequest(qint64 sequenceNumber);
Request deferredRequest(qint64 sequenceNumber, const Receiver* session);
Request renewalRequest(const std::vector<Lock>& locks);
Request settlementRequest(const Lock& lock, const Settlement& settlement);

QByteArray deliveryState(const Settlement& settlement);

QByteArray wireBytes(const Message& message);
QByteArray batchOf(std::span<const QByteArray> messages);

/// Its lock, if it has one, lacks the token.
ReceivedMessage readMessage(const Bytes& bytes);

/// The answer to a peek or to a request for deferred messages.
std::vector<ReceivedMessage> messagesIn(const Response& response);

Time lockEndIn(const Response& response);

} // namespace busbar::client::azure
