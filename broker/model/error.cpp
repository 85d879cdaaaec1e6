#include "model/error.h"

#include <QStringList>

namespace busbar {
namespace {

const QStringList& errorKindNames()
{
    static const QStringList names{"InvalidArgument",
                                   "Malformed",
                                   "NotAllowed",
                                   "NotImplemented",
                                   "Unauthorized",
                                   "EntityNotFound",
                                   "EntityExists",
                                   "EntityDisabled",
                                   "MessageNotFound",
                                   "MessageTooLarge",
                                   "MessageLockLost",
                                   "SessionLockLost",
                                   "SessionCannotBeLocked",
                                   "NoMatchingSubscription",
                                   "QuotaExceeded",
                                   "Timeout",
                                   "ServerBusy",
                                   "InUse",
                                   "Unreachable",
                                   "Storage",
                                   "Internal"};
    return names;
}

} // namespace

QString errorKindName(ErrorKind kind)
{
    return errorKindNames().at(static_cast<qsizetype>(kind));
}

ErrorKind errorKindNamed(const QString& name)
{
    const qsizetype index = errorKindNames().indexOf(name);
    return index < 0 ? ErrorKind::Internal : static_cast<ErrorKind>(index);
}

} // namespace busbar
