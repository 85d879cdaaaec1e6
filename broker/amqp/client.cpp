#include "amqp/client.h"

#include "amqp/coordinator_link.h"
#include "amqp/receive_link.h"
#include "amqp/request_links.h"
#include "amqp/send_link.h"
#include "engine/clients.h"
#include "engine/faults.h"

namespace busbar::amqp {
namespace {

constexpr std::size_t maxEndpoints = 50'000;
constexpr std::size_t maxEndpointsBeforeLogIn = 64;
constexpr std::size_t maxTransactions = 1000;

void requireRoom(std::size_t count, std::size_t limit, const char* what)
{
    if (count >= limit) {
        throw Error(ErrorKind::QuotaExceeded, QString("A connection has at most %1 %2.").arg(limit).arg(what));
    }
}

} // namespace

Client::Client(engine::Engine& engine, const access::Access& access, const Peer& peer,
               std::function<void(const std::optional<Error>&)> evict)
    : m_engine(engine), m_evict(std::move(evict)),
      m_info{0, peer.address, peer.address, peer.transport, {}, engine.clock().wall()}, m_tokens(engine, access, peer)
{
    connect(&m_tokens, &Tokens::lapsed, this, &Client::authorizeLinks);
    connect(&m_tokens, &Tokens::missing, this, [this](const Error& error) { m_evict(error); });
    m_info.id = engine.clients().add([this] { return describe(); });
}

Client::~Client()
{
    m_engine.clients().remove(m_info.id);
}

void Client::introduce(const Item& properties)
{
    constexpr qsizetype maxLength = 80;
    QStringList words;
    for (const char* key : {"product", "version"}) {
        if (const Item word = properties.find(key); word.isText()) {
            words << word.toText().left(maxLength);
        }
    }
    m_info.product = words.join(' ').simplified();
    if (!m_info.product.isEmpty()) {
        m_info.name += " (" + m_info.product + ')';
    }
}

Duration Client::meetFaults(const Address& entity, FaultCall call, const std::optional<QUuid>& lockToken)
{
    const engine::Disturbance disturbance = m_engine.faults().meet(entity, call, lockToken);
    if (disturbance.dropsConnection) {
        m_evict({});
        throw Error(ErrorKind::Unreachable, "An injected fault dropped the connection.");
    }
    return disturbance.delay;
}

void Client::endRequest()
{
    if (m_openRequests-- == maxOpenRequests) {
        emit ceasedToBeBusy();
    }
}

void Client::checkRoomForEndpoint(std::size_t count) const
{
    if (!m_tokens.hasLoggedIn()) {
        requireRoom(count, maxEndpointsBeforeLogIn, "sessions or links before it has put a token");
    }
    requireRoom(count, maxEndpoints, "sessions or links");
}

std::unique_ptr<Link> Client::makeLink(Session& session, Attach attach)
{
    checkRoomForEndpoint(m_links.size());
    if (attach.role == Role::Sender) {
        if (const auto node = Node::parse(attach.sourceAddress())) {
            return std::make_unique<ReplyLink>(session, std::move(attach), *node);
        }
        return std::make_unique<ReceiveLink>(session, std::move(attach));
    }
    if (attach.target.descriptor() == descriptor::Coordinator) {
        return std::make_unique<CoordinatorLink>(session, std::move(attach));
    }
    if (const auto node = Node::parse(attach.targetAddress())) {
        return std::make_unique<RequestLink>(session, std::move(attach), *node);
    }
    return std::make_unique<SendLink>(session, std::move(attach));
}

void Client::add(Link& link)
{
    m_links.insert(&link);
    emit m_engine.clients().changed();
}

void Client::forget(Link& link)
{
    m_links.erase(&link);
    emit m_engine.clients().changed();
}

void Client::hold(const QString& linkName, const Address& source, const QString& sessionId)
{
    m_sessionsByLink.insert(linkName, sessionId);
    m_heldSessions.insert({source.key(), sessionId});
}

void Client::release(const QString& linkName, const Address& source, const QString& sessionId)
{
    m_sessionsByLink.remove(linkName);
    m_heldSessions.remove({source.key(), sessionId});
}

bool Client::holds(const Address& source, const QString& sessionId) const
{
    return m_heldSessions.contains({source.key(), sessionId});
}

std::optional<QString> Client::sessionOfLink(const QString& linkName) const
{
    const auto found = m_sessionsByLink.constFind(linkName);
    return found == m_sessionsByLink.cend() ? std::nullopt : std::optional(*found);
}

QByteArray Client::declare()
{
    requireRoom(m_transactions.size(), maxTransactions, "open transactions");
    const QByteArray id = "txn:" + QByteArray::number(++m_lastTransaction);
    m_transactions.emplace(id, std::make_unique<OpenTransaction>(m_engine.clock(), m_budget));
    return id;
}

std::unique_ptr<OpenTransaction> Client::takeTransaction(const QByteArray& id)
{
    const auto node = m_transactions.extract(id);
    return node ? std::move(node.mapped()) : nullptr;
}

engine::Transaction* Client::transaction(const std::optional<QByteArrayView>& id, qint64 bytes)
{
    constexpr qint64 stepBytes = 512;
    if (!id) {
        return nullptr;
    }
    const auto found = m_transactions.find(id->toByteArray());
    if (found == m_transactions.end()) {
        throw Error(ErrorKind::NotAllowed, "The transaction was never declared, or has ended.");
    }
    found->second->charge.add(stepBytes + bytes);
    return &found->second->work;
}

void Client::whenCommitted(QByteArrayView id, Reply<> reply)
{
    m_transactions.at(id.toByteArray())->whenCommitted.push_back(std::move(reply));
}

void Client::coordinate(const Session& session)
{
    m_viaEntities[&session];
}

std::optional<Address> Client::viaEntity(const Session& session, const Address& used)
{
    const auto via = m_viaEntities.find(&session);
    if (via == m_viaEntities.end()) {
        return std::nullopt;
    }
    if (!*via) {
        *via = used.entity();
    }
    return *via;
}

ClientInfo Client::describe() const
{
    constexpr std::size_t maxLinks = 200;
    ClientInfo info = m_info;
    for (const Link* link : m_links) {
        if (std::optional<LinkInfo> described = link->describe()) {
            ++info.linkCount;
            if (info.links.size() < maxLinks) {
                info.links.push_back(std::move(*described));
            }
        }
    }
    std::ranges::sort(info.links, {},
                      [](const LinkInfo& link) { return std::tuple(link.entity.path(), link.role, link.name); });
    return info;
}

void Client::authorizeLinks(const QString& cause)
{
    for (Link* link : m_links) {
        try {
            link->authorize();
        } catch (const Error& error) {
            link->fail({error.kind(), cause + ' ' + error.message()});
        }
    }
}

} // namespace busbar::amqp
