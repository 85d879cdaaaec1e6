#pragma once

#include "client/azure/route.h"
#include "model/amqp_frames.h"

#include <QSslSocket>

namespace busbar::client::azure {

class Session;

/// One AMQP connection, from the client's end. Frames only change state, here and in the sessions and links;
/// coroutines await the state they need. Once it has failed it stays so, and its owner makes another.
class Connection : public QObject {
    Q_OBJECT

public:
    explicit Connection(Route& route);
    ~Connection() override;
    Q_DISABLE_COPY_MOVE(Connection)

    Task<> opened();
    const std::optional<Error>& failure() const { return m_failure; }

    /// Whether the condition came true in that time. Throws the connection's failure.
    Task<bool> waitFor(std::function<bool()> condition, Duration limit);

    /// The same for what the peer owes: if it does not come, the connection fails.
    Task<> expect(std::function<bool()> condition, Duration extraTime = {});

    template <typename Fields>
    void frame(quint16 channel, amqp::descriptor::Code code, const Fields& writeFields, QByteArrayView payload = {})
    {
        amqp::Writer writer;
        amqp::writeFrame(writer, channel, code, writeFields, {payload});
        write(writer.view());
    }

    qsizetype maxPayload() const { return m_peerMaxFrameSize - 64; }
    bool hasRoom() const { return m_socket.bytesToWrite() + m_socket.encryptedBytesToWrite() < (1 << 20); }

    /// Lets waiting coroutines look again, after a change that no frame caused.
    void wake() { emit changed(); }

    quint16 add(Session& session); ///< Its channel.
    void remove(quint16 channel);

signals:
    void changed();

private:
    enum class Phase { SaslHeader, Sasl, Header, Opening, Open };

    void readInput();
    qsizetype consume(const Bytes& input);
    void onFrame(const amqp::Frame& frame);
    void onSaslFrame(const amqp::Frame& received);
    void onOpen(const amqp::Item& open);
    void onSessionFrame(const amqp::Frame& frame);
    void onSocketError();
    void write(QByteArrayView bytes);
    void fail(const Error& error);

    Route& m_route;
    QSslSocket m_socket;
    QTimer m_heartbeat;
    QTimer m_silence;
    QByteArray m_input;
    Phase m_phase = Phase::SaslHeader;
    qsizetype m_peerMaxFrameSize = amqp::minFrameSize;
    std::optional<Error> m_failure;

    std::map<quint16, Session*> m_sessions;  ///< Null from our end until the peer's, while the channel is not free.
    std::map<quint16, quint16> m_ourChannel; ///< By the peer's.
};

} // namespace busbar::client::azure
