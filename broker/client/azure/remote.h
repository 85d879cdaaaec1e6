#pragma once

#include "client/azure/target.h"
#include "client/namespace.h"

#include <memory>

namespace busbar::client {

/// A namespace reached only as Azure's SDKs reach it: Azure itself, Microsoft's emulator or another Busbar.
///
/// It connects on the first call and again whenever it must, renews its tokens, and waits and repeats a call that is
/// throttled. A send whose answer is lost is never repeated: it fails, saying that the messages may have arrived.
/// Receiving and sending need only the Listen or Send right; everything about entities needs Manage.
class RemoteNamespace : public Namespace {
    Q_OBJECT

public:
    using Namespace::Namespace;

    virtual const RemoteTarget& target() const = 0;

    /// True at first. A call that would change or lock anything then answers ErrorKind::NotAllowed, and a job that is
    /// under way stops. Messages that are locked already can still be released.
    virtual bool isReadOnly() const = 0;
    virtual void setReadOnly(bool readOnly) = 0;

    // For messages from receive() or receiveFromSession(), beside complete() and release().

    /// Answers when the lock now ends. For a session's message it renews the session's lock.
    virtual void renewLock(const Address& source, const QUuid& lockToken, Reply<Time> reply) = 0;

    /// Unlocks a message and counts the delivery.
    virtual void abandon(const Address& source, const QUuid& lockToken, Reply<> reply) = 0;

    virtual void deadLetter(const Address& source, const QUuid& lockToken, const QString& reason,
                            const QString& description, Reply<> reply) = 0;
};

struct RemoteTiming {
    Duration poll = std::chrono::seconds(10);    ///< The least pause between two readings of the counts.
    Duration tokenLife = std::chrono::hours(1);  ///< Of the tokens signed here.
    Duration firstBackoff{500};                  ///< Doubles with each refusal in a row.
    Duration leastWait{2000};                    ///< Only silence this long shows that there is no message.
    Duration patience = std::chrono::minutes(1); ///< How long the namespace may stay silent.
};

/// Nothing is sent until the first call. Throws Error for a CA file that holds no certificate.
std::unique_ptr<RemoteNamespace> connectRemote(const RemoteTarget& target, const RemoteTiming& timing = {});

} // namespace busbar::client
