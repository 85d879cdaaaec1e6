#include "amqp/tokens.h"

#include "amqp/request_links.h"
#include "engine/engine.h"
#include "engine/errors.h"

namespace busbar::amqp {
namespace {

constexpr qsizetype maxTokens = 50'000;
constexpr qsizetype maxAudienceLength = 1024;

} // namespace

Tokens::Tokens(engine::Engine& engine, const access::Access& access, const Peer& peer)
    : m_engine(engine), m_access(access), m_peer(peer), m_logInBy(engine.clock().wall() + peer.logInTime),
      m_expiry(engine.clock(), [this] { dropExpired(); }, engine::Alarm::Kind::Timeout)
{
    watchExpiry(*m_logInBy);
    connect(&access, &access::Access::keysWithdrawn, this, &Tokens::dropWithdrawn);
}

void Tokens::logIn(const QString& policy, const QString& key)
{
    const access::Grant grant = m_access.checkKey(policy, key, m_peer.isLoopback);
    add(grant.scope, grant);
}

void Tokens::put(const QString& audience, const QString& token)
{
    const QString path = resourcePath(audience);
    const access::Grant grant = m_access.checkToken(token, path, m_peer.isLoopback);
    if (std::max(path.size(), grant.scope.size()) > maxAudienceLength) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("A token is for a path of at most %1 characters.").arg(maxAudienceLength));
    }
    // Azure reports a missing queue or topic this early, which decides the exception that some SDKs raise.
    // A token for another entity must not learn which names exist.
    const Address topLevel = Node::parse(audience).value_or(Node()).entity.value_or(Address::parse(audience)).topic();
    if (!topLevel.name.isEmpty() && grant.covers(path) && !m_engine.find(topLevel)) {
        throw engine::entityNotFound(topLevel);
    }
    add(path.toLower(), grant);
}

void Tokens::requireAny(const QString& path, Rights rights) const
{
    const auto allows = [&](const access::Grant& grant) {
        return std::ranges::any_of(std::array{Right::Send, Right::Listen},
                                   [&](Right right) { return rights.testFlag(right) && grant.allows(path, right); });
    };
    // The token put for this very path nearly always does, which spares a search among thousands.
    if (allows(m_grants.value(path.toLower())) || std::ranges::any_of(m_grants, allows)) {
        return;
    }
    throw Error(ErrorKind::Unauthorized,
                QString("Unauthorized access. '%1' claim(s) are required to perform this operation. Resource: '%2'.")
                    .arg(rights.testFlag(Right::Listen) ? "Listen" : "Send", path));
}

void Tokens::add(const QString& audience, const access::Grant& grant)
{
    if (m_grants.size() >= maxTokens && !m_grants.contains(audience)) {
        throw Error(ErrorKind::QuotaExceeded, QString("A connection has at most %1 tokens.").arg(maxTokens));
    }
    if (m_logInBy) {
        m_peer.admit();
        m_logInBy.reset();
    }
    m_grants.insert(audience, grant);
    watchExpiry(grant.expiresAt);
}

void Tokens::watchExpiry(Time wallTime)
{
    m_expiry.setNoLaterThan(m_engine.clock().fromWall(wallTime));
}

/// Tokens live by the wall clock, so this may be called early when the broker's clock is advanced.
void Tokens::dropExpired()
{
    const Time now = m_engine.clock().wall();
    if (m_logInBy && *m_logInBy <= now) {
        emit missing(
            Error(ErrorKind::Unauthorized,
                  QString("The connection put no valid token within %1.").arg(formatDuration(m_peer.logInTime))));
        return;
    }
    if (m_grants.removeIf([now](const auto& grant) { return grant.value().expiresAt <= now; }) > 0) {
        emit lapsed("The link's token has expired.");
    }
    watchExpiry(m_logInBy.value_or(latestTime));
    for (const access::Grant& grant : std::as_const(m_grants)) {
        watchExpiry(grant.expiresAt);
    }
}

void Tokens::dropWithdrawn()
{
    if (m_grants.removeIf([this](const auto& grant) { return m_access.isWithdrawn(grant.value()); }) == 0) {
        return;
    }
    const QString cause = "The key has been regenerated, or its policy has been changed or deleted.";
    emit lapsed(cause);
    if (m_grants.isEmpty()) {
        emit missing(Error(ErrorKind::Unauthorized, cause));
    }
}

} // namespace busbar::amqp
