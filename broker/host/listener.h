#pragma once

#include <QHostAddress>
#include <QTcpServer>

#include <memory>
#include <optional>

namespace busbar::host {

/// Holds the broker's ports, and hands on each connection as the system accepted it.
class Listener : public QObject {
    Q_OBJECT

public:
    /// Without an address, on loopback: IPv4, and IPv6 where the machine has it. Throws Error, or PortInUse.
    Listener(const std::optional<QHostAddress>& address, const QList<quint16>& ports);

    /// With the free port that was picked in place of each 0.
    const QList<quint16>& ports() const { return m_ports; }

signals:
    /// The receiver owns the socket.
    void accepted(qintptr socket);

private:
    quint16 listenOnLoopback(quint16 port);
    quint16 keep(std::unique_ptr<QTcpServer> server, const QHostAddress& address, quint16 port);
    std::unique_ptr<QTcpServer> tryListening(const QHostAddress& address, quint16 port);

    std::vector<std::unique_ptr<QTcpServer>> m_servers;
    QList<quint16> m_ports;
};

} // namespace busbar::host
