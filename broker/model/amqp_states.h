#pragma once

#include "model/amqp_errors.h"

/// Delivery states, encoded. Every field is written, here as in all frames: Python's SDK finds them by position.
namespace busbar::amqp::state {

QByteArray accepted();
QByteArray released();
QByteArray modified();
QByteArray rejected(const std::optional<Error>& error, QByteArrayView condition = {});
QByteArray declared(QByteArrayView transactionId);

/// The outcome itself if there is no transaction.
QByteArray within(const std::optional<QByteArrayView>& transactionId, const QByteArray& outcome);

/// A state that a peer sent, taken apart.
struct Parsed {
    std::optional<QByteArrayView> transactionId;
    Item outcome;
};

Parsed parse(const Item& state);

} // namespace busbar::amqp::state
