#include "access/access.h"

#include "engine/engine.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace busbar::access {
namespace {

constexpr Rights allRights = Right::Send | Right::Listen | Right::Manage;

[[noreturn]] void refuse(const QString& cause)
{
    throw Error(ErrorKind::Unauthorized, cause);
}

/// The queue or topic that a path belongs to: `orders` for `orders/subscriptions/billing/$management`.
Address ownerOf(const QString& path)
{
    return Address::parse(resourcePath(path).section("/$", 0, 0)).topic();
}

std::optional<Grant> policyGrant(const EntityDescription& entity, const QString& policyName,
                                 const std::function<bool(const QString&)>& fits)
{
    for (const AccessPolicy& policy : entity.accessPolicies) {
        if (policy.name.compare(policyName, Qt::CaseInsensitive) != 0) {
            continue;
        }
        for (const QString& key : {policy.primaryKey, policy.secondaryKey}) {
            if (!key.isEmpty() && fits(key)) {
                return Grant{.rights = policy.rights, .policyOwner = entity.address.key(), .key = key};
            }
        }
    }
    return std::nullopt;
}

QStringList listOf(const RootKeys& keys)
{
    return {keys.primary, keys.secondary, keys.local};
}

Time entraExpiry(const QString& token)
{
    const QByteArray claims =
        QByteArray::fromBase64(token.section('.', 1, 1).toLatin1(), QByteArray::Base64UrlEncoding);
    const qint64 expiry = QJsonDocument::fromJson(claims).object().value("exp").toInteger();
    if (expiry <= 0) {
        refuse("The Entra token has no 'exp' claim.");
    }
    return timeFromUnixSeconds(expiry);
}

QString claimName(Right right)
{
    if (right == Right::Manage) {
        return "Manage";
    }
    return right == Right::Send ? "Send" : "Listen";
}

} // namespace

bool Grant::covers(const QString& path) const
{
    return scope.isEmpty() || (resourcePath(path) + '/').startsWith(scope + '/', Qt::CaseInsensitive);
}

bool Grant::allows(const QString& path, Right right) const
{
    // `orders/eu` lies below `orders`, but is another entity with its own policies.
    return rights.testFlag(right) && covers(path) && (policyOwner.isEmpty() || ownerOf(path).key() == policyOwner);
}

void Grant::require(const QString& path, Right right) const
{
    if (allows(path, right)) {
        return;
    }
    const QString resource = path.isEmpty() ? QString("the namespace") : '\'' + path + '\'';
    const QString cause = rights.testFlag(right)
                              ? QString("The credentials are for '%1' only.").arg(covers(path) ? policyOwner : scope)
                              : QString("The policy does not have that right.");
    refuse(QString("Unauthorized access. '%1' claim(s) are required to perform this operation on %2. %3")
               .arg(claimName(right), resource, cause));
}

void Grant::requireOwner() const
{
    if (!isOwner) {
        refuse(QString("This needs a secret key of %1, for the whole namespace. The emulator's public key, an Entra "
                       "token and an entity's policy do not open it.")
                   .arg(rootPolicyName));
    }
}

bool isEntraToken(const QString& text)
{
    return text.startsWith("eyJ") && text.count('.') == 2; // `{"` in Base64.
}

Access::Access(const engine::Engine& engine, RootKeys keys, EmulatorKey emulatorKey)
    : m_engine(engine), m_keys(std::move(keys)), m_keyMask(listOf(m_keys)), m_emulatorKey(emulatorKey)
{
    connect(&engine, &engine::Engine::accessPoliciesChanged, this, &Access::keysWithdrawn, Qt::QueuedConnection);
}

Grant Access::checkToken(const QString& token, const QString& path, bool peerIsLoopback) const
{
    Grant grant;
    if (SasToken::isOne(token)) {
        grant = checkSasToken(SasToken::parse(token), path, peerIsLoopback);
    } else if (isEntraToken(token)) {
        requirePublicAccess("An Entra token cannot be verified here, so it", peerIsLoopback);
        grant = {.rights = allRights, .expiresAt = entraExpiry(token)};
    } else {
        refuse("The token is neither a shared access signature nor an Entra token.");
    }
    if (grant.expiresAt <= m_engine.clock().wall()) {
        refuse(QString("ExpiredToken: The token expired at %1.").arg(isoTime(grant.expiresAt)));
    }
    return grant;
}

Grant Access::checkKey(const QString& policy, const QString& key, bool peerIsLoopback) const
{
    const KeyTest fits = [&](const QString& known) { return isSameSecret(known.toUtf8(), key.toUtf8()); };
    std::optional<Grant> grant = rootGrant(policy, fits, peerIsLoopback);
    if (!grant) {
        m_engine.forEachDescription([&](const EntityDescription& entity) {
            if (!grant) {
                grant = policyGrant(entity, policy, fits);
            }
        });
    }
    if (!grant) { // Without the policy's name, which is where a key lands when the two are swapped.
        refuse("The key does not belong to a policy of that name.");
    }
    return *grant;
}

Grant Access::checkSecretKey(const QString& key) const
{
    if (key == emulatorKey) {
        refuse(
            "The emulator's public key does not open this API. Use the primary or secondary key: see 'busbar keys'.");
    }
    const KeyTest fits = [&](const QString& known) { return isSameSecret(known.toUtf8(), key.toUtf8()); };
    const std::optional<Grant> grant = rootGrant(rootPolicyName.toString(), fits, false);
    if (!grant) {
        refuse("The key is neither the primary nor the secondary key: see 'busbar keys'.");
    }
    return *grant;
}

bool Access::isWithdrawn(const Grant& grant) const
{
    if (grant.policyOwner.isEmpty()) {
        return !grant.key.isEmpty() && !listOf(m_keys).contains(grant.key);
    }
    const EntityDescription* owner = m_engine.find({grant.policyOwner});
    return !owner || std::ranges::none_of(owner->accessPolicies, [&](const AccessPolicy& policy) {
        return (policy.primaryKey == grant.key || policy.secondaryKey == grant.key) &&
               policy.rights.testFlags(grant.rights);
    });
}

void Access::setKeys(RootKeys keys)
{
    m_keys = std::move(keys);
    m_keyMask = KeyMask(listOf(m_keys));
    QMetaObject::invokeMethod(this, &Access::keysWithdrawn, Qt::QueuedConnection);
}

Grant Access::checkSasToken(const SasToken& token, const QString& path, bool peerIsLoopback) const
{
    const KeyTest fits = [&](const QString& key) { return token.isSignedWith(key); };
    std::optional<Grant> grant = rootGrant(token.policy(), fits, peerIsLoopback);
    if (const EntityDescription* entity = grant ? nullptr : m_engine.find(ownerOf(path))) {
        grant = policyGrant(*entity, token.policy(), fits);
    }
    if (!grant) {
        // The name is left out if it may be a key, swapped with it in a connection string.
        const bool mayBeKey = token.policy().endsWith('=');
        refuse(QString("InvalidSignature: The token is not signed with a key of the policy %1, or no such policy "
                       "applies here.")
                   .arg(mayBeKey ? QString("that it names") : QString("'%1'").arg(token.policy())));
    }

    // Some SDKs sign a URL with its query, and samples often sign `host/entity` without a scheme.
    const QString resource = token.resource().section('?', 0, 0);
    grant->scope = resourcePath(resource.contains("://") ? resource : "sb://" + resource).toLower();
    grant->expiresAt = token.expiresAt();
    grant->isOwner = grant->isOwner && grant->scope.isEmpty();
    return *grant;
}

std::optional<Grant> Access::rootGrant(const QString& policy, const KeyTest& fits, bool peerIsLoopback) const
{
    if (rootPolicyName.compare(policy, Qt::CaseInsensitive) != 0) {
        return std::nullopt;
    }
    if (fits(emulatorKey.toString())) {
        requirePublicAccess("The emulator's public key", peerIsLoopback);
        return Grant{.rights = allRights};
    }
    for (const QString& key : listOf(m_keys)) {
        if (!key.isEmpty() && fits(key)) {
            return Grant{.rights = allRights, .isOwner = true, .key = key};
        }
    }
    return std::nullopt;
}

void Access::requirePublicAccess(const QString& credential, bool peerIsLoopback) const
{
    if (m_emulatorKey == EmulatorKey::Off) {
        refuse(credential + " is not accepted: this broker runs with --emulator-key off. Use a secret key.");
    }
    if (m_emulatorKey == EmulatorKey::Loopback && !peerIsLoopback) {
        refuse(credential + " is accepted from the broker's own machine only. Use a secret key, or start the broker "
                            "with --emulator-key anywhere.");
    }
}

} // namespace busbar::access
