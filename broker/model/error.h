#pragma once

#include <QString>

#include <stdexcept>

namespace busbar {

/// What went wrong. Each edge (AMQP, HTTP, command line, window) translates the kind once.
enum class ErrorKind {
    InvalidArgument, ///< A value, rule, file or request is wrong in itself.
    Malformed,       ///< Bytes that are not valid AMQP.
    NotAllowed,      ///< A sound request that this entity does not permit.
    NotImplemented,
    Unauthorized,
    EntityNotFound,
    EntityExists,
    EntityDisabled,
    MessageNotFound,
    MessageTooLarge,
    MessageLockLost,
    SessionLockLost,
    SessionCannotBeLocked,
    NoMatchingSubscription,
    QuotaExceeded,
    Timeout,
    ServerBusy,
    InUse,       ///< A data folder or port belongs to another process.
    Unreachable, ///< A client could not reach its broker.
    Storage,
    Internal,
};

/// The one error type. Synchronous code throws it; asynchronous code passes it in a Result.
/// The message is a sentence for users that names the cause.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const QString& message) : std::runtime_error(message.toStdString()), m_kind(kind) {}

    ErrorKind kind() const { return m_kind; }
    QString message() const { return QString::fromUtf8(what()); }

    /// The same error, saying where it arose: "orders.json: queue 'a': ...".
    Error within(const QString& place) const { return {m_kind, place + ": " + message()}; }

private:
    ErrorKind m_kind;
};

QString errorKindName(ErrorKind kind);
ErrorKind errorKindNamed(const QString& name); ///< Internal for an unknown name.

} // namespace busbar
