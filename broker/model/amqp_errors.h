#pragma once

#include "model/amqp_writer.h"
#include "model/error.h"

/// The one translation between Error and what travels over AMQP.
namespace busbar::amqp {

struct Condition {
    QByteArrayView symbol;
    qint32 status; ///< In replies from `$cbs` and `$management`.
};

Condition conditionOf(ErrorKind kind);

/// What a peer reported. Without a known condition, the status of a `$cbs` or `$management` reply decides.
Error errorFrom(QByteArrayView condition, const QString& description, qint64 status = 0);
Error readError(const Item& error); ///< AMQP's error type.

/// Without braces, which some .NET versions would read as a format string.
QString descriptionOf(const Error& error);

/// Writes AMQP's error type, or null. `condition` replaces the one for the error's kind.
void writeError(Writer& writer, const std::optional<Error>& error, QByteArrayView condition = {});

/// A peer broke the protocol, which ends its connection.
[[noreturn]] void failProtocol(const QString& cause);

} // namespace busbar::amqp
