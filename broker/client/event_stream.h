#pragma once

#include "client/control_transport.h"

#include <QTimer>

namespace busbar::client {

/// A broker's server-sent events. When the stream ends or cannot be opened it tries again, for as long as it lives.
class EventStream : public QObject {
    Q_OBJECT

public:
    EventStream(ControlTransport& transport, QString route);

    /// Does nothing if it has started.
    void start();

signals:
    void received(const QByteArray& name, const QByteArray& data);

    /// Once for each outage, and again if its reason changes.
    void lost(const QString& reason);

private:
    void open();
    void readEvents();
    void retryLater();

    ControlTransport& m_transport;
    QString m_route;
    QNetworkReply* m_reply = nullptr;
    QByteArray m_eventName;
    QString m_lastReason;
    Duration m_retryDelay{};
    QTimer m_retry;
};

} // namespace busbar::client
