#pragma once

#include "engine/clock.h"
#include "model/result.h"

#include <QUrl>

class QNetworkAccessManager;

namespace busbar::flows {

struct HttpRequest {
    QByteArray method;
    QUrl url;
    std::vector<std::pair<QString, QString>> headers;
    QByteArray body;
    Duration timeout = std::chrono::minutes(2);
};

struct HttpAnswer {
    int status = 0;
    QByteArray body;
    QString contentType;
    QUrl location; ///< Absolute, or empty.
    std::optional<Duration> retryAfter;

    bool isSuccess() const { return status / 100 == 2; }
    bool isTransient() const { return status == 408 || status == 429 || status >= 500; }
};

/// Makes the flows' HTTP requests. It follows no redirect, and keeps no cookie or credential between them.
class Network : public QObject {
public:
    /// Answers later, whatever the status. Without an answer the error is Timeout, Unreachable or, beyond 100 MB,
    /// MessageTooLarge. Destroying `owner`, which must not outlive this, ends the request.
    void fetch(const HttpRequest& request, engine::Clock& clock, QObject* owner, Reply<HttpAnswer> reply);

private:
    QNetworkAccessManager& idlestManager();

    std::vector<QNetworkAccessManager*> m_managers;
};

} // namespace busbar::flows
