#include "host/listener.h"

#include "host/host.h"

#include <QNetworkProxy>

namespace busbar::host {
namespace {

constexpr int acceptBacklog = 1024;
constexpr int freePortAttempts = 20;
constexpr Duration acceptPause(250);

class Port final : public QTcpServer {
public:
    explicit Port(Listener& listener) : m_listener(listener)
    {
        setListenBacklogSize(acceptBacklog);

        // Qt stops accepting for good when the process runs out of descriptors.
        connect(this, &QTcpServer::acceptError, this,
                [this] { QTimer::singleShot(acceptPause, this, &QTcpServer::resumeAccepting); });
    }

protected:
    void incomingConnection(qintptr socket) override { emit m_listener.accepted(socket); }

private:
    Listener& m_listener;
};

bool isTaken(const QTcpServer& server)
{
    return !server.isListening() && server.serverError() == QAbstractSocket::AddressInUseError;
}

} // namespace

Listener::Listener(const std::optional<QHostAddress>& address, const QList<quint16>& ports)
{
    if (ports.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, "The broker needs at least one port.");
    }
    for (const quint16 port : ports) {
        if (!m_ports.contains(port)) {
            m_ports.append(address ? keep(tryListening(*address, port), *address, port) : listenOnLoopback(port));
        }
    }
}

quint16 Listener::listenOnLoopback(quint16 port)
{
    for (int attempt = 1;; ++attempt) {
        const quint16 chosen = keep(tryListening(QHostAddress::LocalHost, port), QHostAddress::LocalHost, port);
        std::unique_ptr<QTcpServer> ipv6 = tryListening(QHostAddress::LocalHostIPv6, chosen);
        if (!isTaken(*ipv6)) {
            m_servers.push_back(std::move(ipv6));
            return chosen;
        }

        // Clients that resolve localhost to IPv6 would reach the other program.
        if (port != 0 || attempt == freePortAttempts) {
            throw PortInUse(chosen);
        }
        m_servers.pop_back();
    }
}

quint16 Listener::keep(std::unique_ptr<QTcpServer> server, const QHostAddress& address, quint16 port)
{
    if (isTaken(*server)) {
        throw PortInUse(port);
    }
    if (!server->isListening()) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("Cannot listen on port %1 of %2: %3.")
                        .arg(QString::number(port), address.toString(), server->errorString()));
    }
    return m_servers.emplace_back(std::move(server))->serverPort();
}

std::unique_ptr<QTcpServer> Listener::tryListening(const QHostAddress& address, quint16 port)
{
    auto server = std::make_unique<Port>(*this);
    server->setProxy(QNetworkProxy::NoProxy);
    server->listen(address, port);
    return server;
}

} // namespace busbar::host
