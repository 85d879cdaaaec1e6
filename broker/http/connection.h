#pragma once

#include "http/response_writer.h"
#include "http/server.h"
#include "http/wire.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace busbar::http {

/// One client's requests. It takes one at a time, so answers leave in the order asked and a client that does not read
/// is not read from.
class Connection final : public QObject {
public:
    Connection(Peer peer, const Server& server);

    // For the exchange that it is serving; see there.

    bool isServing(const Exchange* exchange) const { return m_exchange == exchange; }
    void respond(Response response);
    void fail(const Error& error) { respond(refusal(error)); }
    void hangUp();
    void delayAnswer(Duration delay) { m_answerDelay = delay; }
    void beginStream(const QByteArray& contentType);
    void stream(const QByteArray& bytes);
    bool isBehind() const { return m_held > 0 || m_peer.socket->bytesToWrite() > 0; }

private:
    enum class State { Head, Body, Answering, Sending, Streaming, Lingering, Closed };

    void awaitRequest();
    Duration patience() const;
    QByteArray waitingBytes() const;
    void read();
    void readHead();
    void upgrade();
    void admit();
    void noteCredentials();
    void readBody();
    void discardInput();

    Response refusal(const Error& error) const;
    void sayWhenDurable(std::function<void()> say);
    bool keepsAlive() const { return m_parser->isDone() && m_parser->keepsAlive(); }
    void log(const Response* response);
    void send(const Response& response);
    void noteWritten();
    void noteSent();
    void dropExchange();

    Peer m_peer;
    const Server& m_server;
    QString m_peerName = peerName(*m_peer.socket);
    ResponseWriter m_writer{*m_peer.socket};
    State m_state = State::Head;
    bool m_hasShownCredentials = false;
    int m_held = 0;
    QTimer m_deadline;
    QDeadlineTimer m_lingerEnd;

    std::shared_ptr<Request> m_request;
    std::optional<RequestParser> m_parser;
    Router::Match m_match{};
    QPointer<Exchange> m_exchange;
    std::optional<Time> m_startedAt; ///< Until the request is logged.
    Duration m_answerDelay{};
};

} // namespace busbar::http
