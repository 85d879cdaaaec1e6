#pragma once

#include "model/amqp_writer.h"
#include "model/error.h"

/// The one translation of Error to what AMQP clients see.
namespace busbar::amqp {

struct Condition {
    QByteArrayView symbol;
    qint32 status; ///< In replies from `$cbs` and `$management`.
};

Condition conditionOf(ErrorKind kind);

/// Without braces, which some .NET versions would read as a format string.
QString descriptionOf(const Error& error);

/// Writes AMQP's error type, or null. `condition` replaces the one for the error's kind.
void writeError(Writer& writer, const std::optional<Error>& error, QByteArrayView condition = {});

/// A peer broke the protocol, which ends its connection.
[[noreturn]] void failProtocol(const QString& cause);

} // namespace busbar::amqp
