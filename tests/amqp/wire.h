#pragma once

#include "model/message_codec.h"
#include "support/running_broker.h"

#include <QSslSocket>

namespace busbar::test {

using Fields = std::function<void(amqp::Writer&)>;

struct Frame {
    QByteArray body; ///< Empty for a heartbeat.

    quint64 code() const;
    amqp::Item performative() const { return amqp::Reader(body).next(); }
    amqp::Item field(int index) const;
    QByteArray payload() const { return body.sliced(performative().encoded().size()); }
};

/// A reply from `$cbs` or `$management`.
struct NodeReply {
    QByteArray bytes;

    amqp::Item section(quint64 code) const;
    amqp::Item property(QByteArrayView key) const { return section(amqp::descriptor::ApplicationProperties).find(key); }
    amqp::Item body() const { return section(amqp::descriptor::Value).undescribed(); }
};

struct ReceiverTerms {
    bool presettled = false;
    Fields filter; ///< Writes the source's filter map.
    QString target;
};

/// How a client reaches the broker's port.
struct Way {
    bool isEncrypted = false;
    bool isWebSocket = false;
    QHostAddress address = QHostAddress::LocalHost;
};

/// An AMQP client that says exactly what a test tells it to, on one session. Whatever waits throws Error in the end.
/// It checks every frame against what Python's SDK demands: one-byte descriptors, and no field left out.
class Wire {
public:
    explicit Wire(quint16 port, const Way& way = {});
    explicit Wire(const RunningBroker& broker) : Wire(broker.port()) {}

    QSslSocket& socket() { return m_socket; }

    /// What the socket must carry for these bytes: they themselves, or a WebSocket's message.
    QByteArray wrapped(const QByteArray& bytes) const;

    void write(const QByteArray& bytes);
    void send(amqp::descriptor::Code code, const Fields& fields, const QByteArray& payload = {});
    QByteArray read(qsizetype size);
    Frame next();
    Frame expect(amqp::descriptor::Code code); ///< Skips flow frames unless one is expected.
    bool isClosedByBroker();

    /// Returns the outcome's code.
    qint64 sasl(const QByteArray& mechanism, const QByteArray& response = {});
    void open(quint32 maxFrameSize = 65536, quint32 window = 5000, quint32 idleTimeout = 0);
    void logIn(); ///< SASL PLAIN with the emulator's key, then open().

    /// Each returns the link's handle, and leaves the answer unread.
    quint32 attachSender(const QString& address);
    quint32 attachReceiver(const QString& address, const ReceiverTerms& terms = {});

    /// These read the answer too.
    quint32 sender(const QString& address);
    quint32 receiver(const QString& address, const ReceiverTerms& terms = {});

    void flow(quint32 handle, quint32 deliveryCount, quint32 credit, bool drain = false, quint32 window = 5000);
    void transfer(quint32 handle, const QByteArray& message, quint32 format = 0, const QByteArray& state = {});
    void settle(quint32 first, quint32 last, const QByteArray& state);

    /// The condition that a link is refused with.
    QByteArray refusal();

    /// Attaches to the node on first use. `messageId` is an encoded value.
    NodeReply request(const QString& node, const Properties& properties, const Fields& body,
                      const QByteArray& messageId = QByteArray("\x53\x07"));
    NodeReply putToken(const QString& entity, const QString& token);
    NodeReply manage(const QString& entity, const QString& operation, const Fields& entries,
                     const Properties& properties = {});

private:
    quint32 attach(bool isReceiver, const QString& source, const QString& target, const ReceiverTerms& terms);

    QByteArray readSocket(qsizetype size);

    QSslSocket m_socket;
    bool m_isWebSocket = false;
    QByteArray m_unwrapped;
    quint32 m_nextHandle = 0;
    quint32 m_nextDeliveryId = 0;
    quint32 m_transfersSeen = 0;
    QHash<QString, quint32> m_requestLinks;
};

QByteArray frameOf(amqp::descriptor::Code code, const Fields& fields, const QByteArray& payload = {},
                   quint16 channel = 0);
QByteArray bytesOf(const Message& message);
QByteArray described(amqp::descriptor::Code code, const Fields& fields = {});
QByteArray conditionIn(const amqp::Item& error);

/// The first byte of a value's encoding, which is its exact type.
quint8 typeOf(const amqp::Item& item);

} // namespace busbar::test
