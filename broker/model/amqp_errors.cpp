#include "model/amqp_errors.h"

namespace busbar::amqp {

Condition conditionOf(ErrorKind kind)
{
    switch (kind) {
    case ErrorKind::InvalidArgument:
        return {"com.microsoft:argument-error", 400};
    case ErrorKind::Malformed:
        return {"amqp:decode-error", 400};
    case ErrorKind::NotAllowed:
        return {"amqp:not-allowed", 400};
    case ErrorKind::NotImplemented:
        return {"amqp:not-implemented", 501};
    case ErrorKind::Unauthorized:
        return {"amqp:unauthorized-access", 401};
    case ErrorKind::EntityNotFound:
        return {"amqp:not-found", 404};
    case ErrorKind::EntityExists:
        return {"com.microsoft:entity-already-exists", 409};
    case ErrorKind::EntityDisabled:
        return {"com.microsoft:entity-disabled", 400};
    case ErrorKind::MessageNotFound:
        return {"com.microsoft:message-not-found", 404};
    case ErrorKind::MessageTooLarge:
        return {"amqp:link:message-size-exceeded", 403};
    case ErrorKind::MessageLockLost:
        return {"com.microsoft:message-lock-lost", 410};
    case ErrorKind::SessionLockLost:
        return {"com.microsoft:session-lock-lost", 410};
    case ErrorKind::SessionCannotBeLocked:
        return {"com.microsoft:session-cannot-be-locked", 410};
    case ErrorKind::NoMatchingSubscription:
        return {"com.microsoft:no-matching-subscription", 400};
    case ErrorKind::QuotaExceeded:
        return {"amqp:resource-limit-exceeded", 403};
    case ErrorKind::Timeout:
        return {"com.microsoft:timeout", 408};
    case ErrorKind::ServerBusy:
        return {"com.microsoft:server-busy", 503};
    case ErrorKind::InUse:
    case ErrorKind::Unreachable:
    case ErrorKind::Storage:
    case ErrorKind::Internal:
        break;
    }
    return {"amqp:internal-error", 500};
}

Error errorFrom(QByteArrayView condition, const QString& description, qint64 status)
{
    using enum ErrorKind;
    const QString message = description.isEmpty() ? QString::fromUtf8(condition) : description;
    constexpr std::array kinds{
        InvalidArgument, Malformed,       NotAllowed,      NotImplemented,        Unauthorized,
        EntityNotFound,  EntityExists,    EntityDisabled,  MessageNotFound,       QuotaExceeded,
        MessageTooLarge, MessageLockLost, SessionLockLost, SessionCannotBeLocked, NoMatchingSubscription,
        Timeout,         ServerBusy};
    for (const ErrorKind kind : kinds) {
        if (conditionOf(kind).symbol == condition) {
            return {kind, message};
        }
    }
    constexpr std::array<std::pair<QByteArrayView, ErrorKind>, 4> azuresOwn{{
        {"com.microsoft:auth-failed", Unauthorized},
        {"com.microsoft:argument-out-of-range", InvalidArgument},
        {"amqp:link:detach-forced", Unreachable},
        {"amqp:connection:forced", Unreachable},
    }};
    for (const auto& [symbol, kind] : azuresOwn) {
        if (symbol == condition) {
            return {kind, message};
        }
    }
    for (const ErrorKind kind : kinds) {
        if (conditionOf(kind).status == status) {
            return {kind, message};
        }
    }
    return {Internal, message};
}

Error readError(const Item& error)
{
    const auto [condition, description] = error.elements().take<2>();
    return errorFrom(condition.bytes(), description.toText());
}

QString descriptionOf(const Error& error)
{
    return error.message().replace('{', '(').replace('}', ')');
}

void writeError(Writer& writer, const std::optional<Error>& error, QByteArrayView condition)
{
    if (!error) {
        writer.null();
        return;
    }
    writer.described(descriptor::Error).list([&] {
        writer.symbol(condition.isEmpty() ? conditionOf(error->kind()).symbol : condition);
        writer.string(descriptionOf(*error).left(1000)).null();
    });
}

void failProtocol(const QString& cause)
{
    throw Error(ErrorKind::Malformed, "The peer broke the AMQP protocol: " + cause + '.');
}

} // namespace busbar::amqp
