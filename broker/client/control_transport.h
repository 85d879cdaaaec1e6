#pragma once

#include "model/background.h"
#include "model/connection_string.h"
#include "model/json.h"

#include <QThreadPool>

class QNetworkAccessManager;
class QNetworkReply;

namespace busbar::client {

/// One request to the control API.
struct Call {
    QByteArray method;
    QString route;                               ///< What follows `/_busbar/`, percent-encoded.
    std::function<Json()> body;                  ///< Empty for none. Runs on the worker, so it must own what it uses.
    Duration patience = std::chrono::minutes(1); ///< How long the broker may stay silent; zero for ever.
};

/// Carries JSON to and from a broker. A worker writes and reads it, so that a large message stalls no window.
class ControlTransport : public QObject {
    Q_OBJECT

public:
    explicit ControlTransport(ConnectionString connection);

    const ConnectionString& connection() const { return m_connection; }

    /// `read` runs on the worker.
    template <typename T>
    void call(const Call& request, std::function<T(const Json&)> read, Reply<T> reply)
    {
        fetch(request, {this, [this, read = std::move(read), reply](const Result<QByteArray>& answer) {
                            parse<T>(answer, read, reply);
                        }});
    }

    /// The answer's body as it is.
    void fetch(const Call& request, Reply<QByteArray> reply);

    /// Answers in the order asked.
    template <typename T>
    void parse(const Result<QByteArray>& text, std::function<T(const Json&)> read, Reply<T> reply)
    {
        computeInBackground<T>(
            m_worker, this, [text, read = std::move(read)] { return read(parseJson(text.value())); }, std::move(reply));
    }

    /// Runs the function once everything given to parse() so far has been answered.
    void afterParsing(std::function<void()> function);

    /// Starts a request whose answer the caller reads as it comes, and must delete.
    QNetworkReply* open(const Call& request, const QByteArray& body = {});

    /// Why a finished request failed; nothing if it did not.
    std::optional<Error> failureOf(QNetworkReply& reply) const;

private:
    void transmit(const Call& request, const QByteArray& body, Reply<QByteArray> reply);

    ConnectionString m_connection;
    QNetworkAccessManager* m_network;
    QThreadPool m_worker;
};

} // namespace busbar::client
