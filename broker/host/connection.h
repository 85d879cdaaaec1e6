#pragma once

#include "http/server.h"

#include <QSocketNotifier>
#include <QTcpSocket>
#include <QTimer>

namespace busbar::host {

class Certificate;

/// What a connection may be handed to.
struct Services {
    engine::Engine& engine;
    const access::Access& access;
    const http::Server& http;
    Certificate& certificate;
    Duration greetingTime;
};

/// One accepted socket. Tells from the first bytes what it speaks, hands it to that protocol, and deletes itself,
/// with the protocol's state, when the socket closes.
class Connection : public QObject {
    Q_OBJECT

public:
    /// `admit` is called once, when the peer has shown valid credentials. It may throw Error to refuse them.
    Connection(qintptr descriptor, const Services& services, std::function<void()> admit, QObject* parent);
    ~Connection() override;

private:
    void abandonDescriptor(); ///< Closes it, unless a socket has adopted it.
    void openSocket();
    void adopt(std::unique_ptr<QTcpSocket> socket);
    void chooseProtocol();
    void upgradeToWebSocket();
    void serveAmqp(QIODevice* stream, std::function<void()> close);
    void admit();
    void hangUp();

    const Services& m_services;
    std::function<void()> m_admit; ///< Empty once it has let the peer in.
    QSocketNotifier m_firstByte;
    QTimer m_deadline;
    QMetaObject::Connection m_choosing;
    bool m_isEncrypted = false;
    bool m_isLoopback = false;
    QPointer<QTcpSocket> m_socket; ///< A child.
};

} // namespace busbar::host
