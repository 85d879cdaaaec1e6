#pragma once

#include "access/access.h"
#include "engine/engine.h"

#include <QHostAddress>

namespace busbar::host {

struct Options {
    std::optional<QString> dataFolder;      ///< Without one, nothing is written anywhere.
    std::optional<Topology> topology;       ///< Applied before the first connection is accepted.
    std::optional<QHostAddress> bind;       ///< Without one, loopback on IPv4 and IPv6.
    QList<quint16> ports{5672, 5300, 5671}; ///< 0 picks a free one.
    std::optional<QString> key;             ///< Replaces the primary key for this run.
    access::EmulatorKey emulatorKey = access::EmulatorKey::Loopback;
    QStringList allowedHosts;
};

/// A running broker: store, engine and listeners, on the thread that made it.
class Host : public QObject {
    Q_OBJECT

public:
    /// Returns once every call will succeed. Throws Error; InUse if the folder or a port is taken.
    explicit Host(const Options& options);
    ~Host() override;

    QList<quint16> ports() const;

    /// Names the first port and holds the emulator's public key, never a secret one.
    QString connectionString() const;

    /// The same with the primary key, for the program that started the broker.
    QString ownerConnectionString() const;

    const ApplyReport& topologyReport() const;
    engine::Engine& engine();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace busbar::host
