#include "client/event_stream.h"

#include <QNetworkReply>

namespace busbar::client {
namespace {

constexpr Duration shortestRetryDelay{100};
constexpr Duration longestRetryDelay{2000};

} // namespace

EventStream::EventStream(ControlTransport& transport, QString route) : m_transport(transport), m_route(std::move(route))
{
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, &EventStream::open);
}

void EventStream::start()
{
    if (!m_reply && !m_retry.isActive()) {
        open();
    }
}

void EventStream::open()
{
    m_reply = m_transport.open({.method = "GET", .route = m_route, .patience = Duration::zero()});
    connect(m_reply, &QNetworkReply::readyRead, this, &EventStream::readEvents);
    connect(m_reply, &QNetworkReply::finished, this, &EventStream::retryLater);
}

void EventStream::readEvents()
{
    if (m_reply->header(QNetworkRequest::ContentTypeHeader).toString() != "text/event-stream") {
        return; // A refusal, which retryLater() reads.
    }
    // Busbar writes each event's data as one line.
    while (m_reply->canReadLine()) {
        const QByteArray line = m_reply->readLine();
        const QByteArray value = line.sliced(line.indexOf(':') + 1).trimmed();
        if (line.startsWith("event:")) {
            m_eventName = value;
        } else if (line.startsWith("data:")) {
            m_retryDelay = {};
            m_lastReason.clear();
            emit received(m_eventName, value);
        }
    }
}

void EventStream::retryLater()
{
    const std::optional<Error> failure = m_transport.failureOf(*m_reply);
    std::exchange(m_reply, nullptr)->deleteLater();
    m_retryDelay = std::clamp(2 * m_retryDelay, shortestRetryDelay, longestRetryDelay);
    m_retry.start(m_retryDelay);

    const QString reason = failure ? failure->message() : "The broker closed the connection.";
    if (std::exchange(m_lastReason, reason) != reason) {
        emit lost(reason);
    }
}

} // namespace busbar::client
