#pragma once

#include "access/access.h"
#include "engine/engine.h"

#include <QHostAddress>

namespace busbar::blobs {
class Store;
}

namespace busbar::host {

/// PEM files. The first may go on with the rest of the chain.
struct CertificateFiles {
    QString certificate;
    QString privateKey;
};

struct Options {
    std::optional<QString> dataFolder;      ///< Without one, nothing outlasts the run.
    std::optional<Topology> topology;       ///< Applied before the first connection is accepted.
    std::optional<QHostAddress> bind;       ///< Without one, loopback on IPv4 and IPv6.
    QList<quint16> ports{5672, 5300, 5671}; ///< 0 picks a free one.
    std::optional<QString> key;             ///< Replaces the primary key for this run.
    access::EmulatorKey emulatorKey = access::EmulatorKey::Loopback;
    QStringList allowedHosts;
    std::optional<CertificateFiles> certificate; ///< Without one, a certificate for localhost is made on first need.

    /// If set, gives what to apply in place of `topology`, from the entities that are stored.
    std::function<Topology(const Topology& stored)> completeTopology;

    bool enablesFlows = false; ///< Without it, the topology's new and changed flows are left disabled.

    int connectionLimit = 5000; ///< Of those that have shown credentials.

    /// To finish TLS and send the first bytes; and again for each request, or AMQP's log-in, until it has credentials.
    Duration greetingTime = std::chrono::seconds(20);
};

/// The error, of the kind InUse, for a port that another program listens on.
class PortInUse : public Error {
public:
    explicit PortInUse(quint16 port);
    quint16 port() const { return m_port; }

private:
    quint16 m_port;
};

/// A running broker: store, engine and listeners, on the thread that made it.
class Host : public QObject {
    Q_OBJECT

public:
    /// Returns once every call will succeed. Throws Error: InUse if the folder is taken, or PortInUse.
    explicit Host(const Options& options);
    ~Host() override;

    QList<quint16> ports() const;

    /// Names the first port and holds the emulator's public key, never a secret one.
    QString connectionString() const;

    /// The same with the primary key.
    QString ownerConnectionString() const;

    /// The same with the key that is never regenerated, for the program that runs the broker.
    QString runConnectionString() const;

    /// The PEM file that TLS clients must trust, which this makes if need be. Without a data folder it is a temporary
    /// file that lasts as long as the host. Throws Error.
    QString certificatePath();

    QStringList httpRoutes() const; ///< Of every API: `GET _busbar/peek/{entity...}`, with `*` for any method.

    const ApplyReport& topologyReport() const;
    engine::Engine& engine();
    blobs::Store& blobs();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace busbar::host
