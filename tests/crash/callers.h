#pragma once

#include "amqp/wire.h"
#include "support/http_client.h"
#include "support/program.h"

/// Blocking clients of a real `busbar serve`. Each call throws Error, with what the broker said, unless it succeeds.
namespace busbar::test {

inline constexpr const char* servedKey = "key-of-the-crash-tests";

/// Starts the broker on the folder, and returns its port.
quint16 serveFolder(Program& program, const QString& folder);

QString servedConnectionString(quint16 port);

/// Text that tells its number, so that wherever it turns up it can be checked. Each 32nd is large.
QByteArray contentNumbered(int number);
Message messageNumbered(int number);

/// Throws std::logic_error, which no test takes for a refusal, unless the content is whole.
int numberOf(const QByteArray& content);

HttpResponse succeeded(HttpResponse response);

class HttpCaller : public HttpClient {
public:
    explicit HttpCaller(quint16 port, const QString& trustedCertificate = {});

    HttpResponse call(const QByteArray& method, const QByteArray& target, const QByteArray& body = {});

    /// A route of the control API.
    Json api(const QByteArray& method, const QByteArray& route, const Json& body = {});

    void create(const EntityDescription& entity) { api("POST", "entities", toJson(entity)); }
    void send(const QByteArray& target, const QList<int>& numbers);

    /// The numbers of all its messages, in order. A claim check is followed to its blob.
    QList<int> numbersIn(const QByteArray& source);

    void waitUntilHealthy();
};

class AmqpCaller : public Wire {
public:
    struct Received {
        quint32 deliveryId;
        int number;
    };

    explicit AmqpCaller(quint16 port);

    /// Reads one disposition, and returns how many deliveries it answers.
    int expectOutcome(amqp::descriptor::Code outcome = amqp::descriptor::Accepted);

    Received receiveOne(quint32 link);
    void conclude(const Received& received, amqp::descriptor::Code outcome = amqp::descriptor::Accepted);

    quint32 sessionReceiver(const QString& source, const QString& sessionId);
    void setSessionState(const QString& source, const QString& sessionId, const std::optional<QByteArray>& state);

    // One transaction at a time. Attach its links after the first declare().
    void declare();
    void sendInTransaction(quint32 link, int number);
    void completeInTransaction(const Received& received);
    void commit();

private:
    QByteArray inTransaction(const QByteArray& outcome) const;
    void command(const QByteArray& encoded);

    QHash<quint32, quint32> m_receivedByLink;
    std::optional<quint32> m_coordinator;
    QByteArray m_transaction;
    int m_awaitingCommit = 0;
};

} // namespace busbar::test
