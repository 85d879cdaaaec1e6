#pragma once

#include "amqp/links.h"
#include "amqp/tokens.h"
#include "engine/engine.h"
#include "engine/transaction.h"
#include "model/test_controls.h"

#include <unordered_set>

namespace busbar::amqp {

class ReplyLink;

struct OpenTransaction {
    OpenTransaction(const engine::Clock& clock, Budget& budget) : work(clock), charge(budget) {}

    engine::Transaction work;
    Charge charge;
    std::vector<Reply<>> whenCommitted;
};

/// What Service Bus keeps about one connection: its tokens, links, transactions and held sessions.
class Client : public QObject {
    Q_OBJECT

public:
    /// `evict` closes the connection: with an error for the peer, or else without a word.
    Client(engine::Engine& engine, const access::Access& access, const Peer& peer,
           std::function<void(const std::optional<Error>&)> evict);
    ~Client() override;
    Q_DISABLE_COPY_MOVE(Client)

    engine::Engine& engine() const { return m_engine; }
    Tokens& tokens() { return m_tokens; }
    const Tokens& tokens() const { return m_tokens; }
    Budget& budget() { return m_budget; }

    /// From the properties of the peer's open frame.
    void introduce(const Item& properties);
    const QString& name() const { return m_info.name; }

    /// Call before a call that injected faults can strike. Throws Error, or returns how long to hold the answer.
    Duration meetFaults(const Address& entity, FaultCall call, const std::optional<QUuid>& lockToken = {});

    // Management requests. Each may read megabytes from the disk, so the peer's frames wait while a few are under way.

    void beginRequest() { ++m_openRequests; }
    void endRequest();
    bool isBusy() const { return m_openRequests >= maxOpenRequests; }

    // Sessions and links

    /// Throws Error if a connection that has `count` sessions, or links, may not have another.
    void checkRoomForEndpoint(std::size_t count) const;

    /// The kind of link that the address asks for, not yet opened.
    std::unique_ptr<Link> makeLink(Session& session, Attach attach);
    void add(Link& link);
    void forget(Link& link);
    void forget(const Session& session) { m_viaEntities.remove(&session); }

    /// By node, in lower case.
    QMultiHash<QString, ReplyLink*>& replyLinks() { return m_replyLinks; }

    // Service Bus sessions that this connection's receivers hold

    void hold(const QString& linkName, const Address& source, const QString& sessionId);
    void release(const QString& linkName, const Address& source, const QString& sessionId);
    bool holds(const Address& source, const QString& sessionId) const;
    std::optional<QString> sessionOfLink(const QString& linkName) const;

    // Transactions

    QByteArray declare();
    std::unique_ptr<OpenTransaction> takeTransaction(const QByteArray& id); ///< Null if there is none.

    /// For a step that holds so many bytes until the transaction ends. Null without an id. Throws Error.
    engine::Transaction* transaction(const std::optional<QByteArrayView>& id, qint64 bytes);

    /// The transaction must be open. After a rollback there is no answer.
    void whenCommitted(QByteArrayView id, Reply<> reply);

    /// SDKs ask for transactions across entities by sharing one session between the coordinator and every link.
    /// The first entity used on such a session is the one that all sends go via.
    void coordinate(const Session& session);
    std::optional<Address> viaEntity(const Session& session, const Address& used);

signals:
    void ceasedToBeBusy();

private:
    static constexpr int maxOpenRequests = 4;

    ClientInfo describe() const;
    void authorizeLinks(const QString& cause);

    engine::Engine& m_engine;
    std::function<void(const std::optional<Error>&)> m_evict;
    ClientInfo m_info;
    Tokens m_tokens;
    Budget m_budget;
    int m_openRequests = 0;

    std::unordered_set<Link*> m_links;
    QMultiHash<QString, ReplyLink*> m_replyLinks;
    QHash<QString, QString> m_sessionsByLink;
    QSet<std::pair<QString, QString>> m_heldSessions;
    std::map<QByteArray, std::unique_ptr<OpenTransaction>> m_transactions;
    quint64 m_lastTransaction = 0;
    QHash<const Session*, std::optional<Address>> m_viaEntities;
};

} // namespace busbar::amqp
