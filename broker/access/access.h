#pragma once

#include "model/data_folder.h"
#include "model/entity.h"
#include "model/key_mask.h"

#include <QObject>

#include <functional>

namespace busbar::engine {
class Engine;
}

namespace busbar::access {

/// From which peers the emulator's public key, and Entra tokens, are accepted.
enum class EmulatorKey { Loopback, Anywhere, Off };

/// What a verified credential allows.
struct Grant {
    QString scope; ///< A lower-case resource path; empty for the whole namespace.
    Rights rights;
    Time expiresAt = latestTime; ///< On the wall clock.
    bool isOwner = false;        ///< Made with a secret root key, so it also opens keys, flows and settings.
    QString policyOwner;         ///< The lower-case queue or topic whose own policy it was made with, if any.
    QString key;                 ///< The secret one that it rests on; empty for public credentials.

    /// Whether `path` is the scope or lies below it, by whole segments.
    bool covers(const QString& path) const;

    /// Whether it covers the path and holds the right there. Does not look at the expiry.
    bool allows(const QString& path, Right right) const;

    /// The same as checks that throw Error (Unauthorized), naming what is missing.
    void require(const QString& path, Right right) const;
    void requireOwner() const;
};

/// Whether the text has the form of a JSON web token.
bool isEntraToken(const QString& text);

/// Checks credentials for every protocol. Each check throws Error (Unauthorized) naming the cause, never a key.
class Access : public QObject {
    Q_OBJECT

public:
    /// The engine supplies the wall clock and entities' own policies.
    Access(const engine::Engine& engine, RootKeys keys, EmulatorKey emulatorKey);

    /// `SharedAccessSignature ...` or an Entra token, told apart by the text itself. `path` is the resource it is
    /// presented for, where entity policies are looked up; ask the grant whether it allows that path.
    Grant checkToken(const QString& token, const QString& path, bool peerIsLoopback) const;

    /// A policy's name and its key, as in SASL PLAIN.
    Grant checkKey(const QString& policy, const QString& key, bool peerIsLoopback) const;

    /// Only the secret root keys pass.
    Grant checkSecretKey(const QString& key) const;

    /// Whether the grant's key has since been replaced, or has lost a right.
    bool isWithdrawn(const Grant& grant) const;

    /// The ones in force in this run.
    const RootKeys& keys() const { return m_keys; }
    void setKeys(RootKeys keys);

    /// Follows the keys in force.
    const KeyMask& keyMask() const { return m_keyMask; }

signals:
    /// Whoever keeps a grant should ask isWithdrawn(). It comes from the event loop.
    void keysWithdrawn();

private:
    using KeyTest = std::function<bool(const QString& key)>;

    Grant checkSasToken(const SasToken& token, const QString& path, bool peerIsLoopback) const;
    std::optional<Grant> rootGrant(const QString& policy, const KeyTest& fits, bool peerIsLoopback) const;
    void requirePublicAccess(const QString& credential, bool peerIsLoopback) const;

    const engine::Engine& m_engine;
    RootKeys m_keys;
    KeyMask m_keyMask;
    EmulatorKey m_emulatorKey;
};

} // namespace busbar::access
