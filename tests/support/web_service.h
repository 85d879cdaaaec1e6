#pragma once

#include "model/json.h"

#include <QMap>
#include <QTcpServer>
#include <QTcpSocket>

#include <deque>

namespace busbar::test {

/// An HTTP endpoint on loopback for a flow to call. It answers while the test runs its event loop.
class WebService : public QObject {
public:
    struct Request {
        QByteArray method;
        QByteArray target;
        QMap<QByteArray, QByteArray> headers; ///< By lower-case name.
        QByteArray body;

        Json json() const { return parseJson(body); }
    };

    struct Answer {
        int status = 200; ///< 0 for none: the connection stays open.
        QByteArray body;
        QByteArray headers; ///< Whole lines.
    };

    WebService();

    QString host() const; ///< `127.0.0.1:PORT`
    QString url(const QString& path) const { return "http://" + host() + path; }

    /// Its port then refuses connections, and stays reserved.
    void stop();

    /// Runs the event loop until that many have come, and returns the last of them. Throws Error after a generous time.
    Request waitForRequest(std::size_t count);

    std::function<Answer(const Request&)> answer = [](const Request&) { return Answer(); };
    std::deque<Request> requests;

private:
    void serve(QTcpSocket* socket, QByteArray& received);

    QTcpServer m_server;
    QTcpSocket m_reservation;
    quint16 m_port = 0;
};

} // namespace busbar::test
