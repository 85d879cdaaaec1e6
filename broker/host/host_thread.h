#pragma once

#include "host/host.h"

#include <QThread>

namespace busbar::host {

/// What a Host says of itself once it runs.
struct Started {
    QList<quint16> ports;
    QString connectionString;
    QString ownerConnectionString;
    QString runConnectionString;
    ApplyReport topologyReport;
};

struct StartFailure {
    ErrorKind kind = ErrorKind::Internal;
    QString message;
    std::optional<quint16> takenPort;

    /// Another broker runs there; findRunningBroker() says where it listens.
    bool isFolderInUse() const { return kind == ErrorKind::InUse && !takenPort; }
};

/// Runs a Host on a thread of its own. To try again after a failure, make another.
class HostThread : public QObject {
    Q_OBJECT

public:
    /// Returns at once. One of the two signals follows, from the caller's event loop.
    explicit HostThread(Options options, QObject* parent = nullptr);

    /// Stops the broker, and returns once its data is on disk and its folder and ports are free.
    ~HostThread() override;

    /// Runs the function on the broker's thread. Only after started(); the function must not throw.
    void post(std::function<void(Host&)> function);

signals:
    void started(const busbar::host::Started& broker);
    void failed(const busbar::host::StartFailure& failure);

private:
    void startHost(const Options& options);

    QThread m_thread;
    QObject m_onThread;
    std::unique_ptr<Host> m_host; ///< Touched only on m_thread.
};

} // namespace busbar::host
