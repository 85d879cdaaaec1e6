#pragma once

#include "model/time.h"

#include <QHash>
#include <QUrl>

#include <optional>

namespace busbar {

inline constexpr QStringView rootPolicyName = u"RootManageSharedAccessKey";

/// The public key in the connection string of Microsoft's emulator.
inline constexpr QStringView emulatorKey = u"SAS_KEY_VALUE";

/// `SharedAccessSignature sr=...&sig=...&se=...&skn=...`
class SasToken {
public:
    static SasToken sign(const QString& resource, const QString& policy, const QString& key, Time expiresAt);

    static bool isOne(const QString& text);     ///< By its first word.
    static SasToken parse(const QString& text); ///< Throws Error (Unauthorized), which never repeats the token.
    QString toString() const;

    QString resource() const; ///< A URI, decoded once.
    const QString& policy() const { return m_policy; }
    Time expiresAt() const;
    bool isSignedWith(const QString& key) const;

private:
    QByteArray signatureWith(const QString& key) const;

    // The signature covers these two as they were written, and SDKs encode them differently.
    QByteArray m_encodedResource;
    QByteArray m_expiry;
    QString m_policy;
    QByteArray m_signature; ///< Base64.
};

/// `Endpoint=sb://host[:port];SharedAccessKeyName=...;SharedAccessKey=...;UseDevelopmentEmulator=true`
struct ConnectionString {
    QString host; ///< An IPv6 address has no brackets.
    std::optional<quint16> port;
    QString policy;
    QString key;
    QString signature; ///< A whole SAS token, in place of the policy and key.
    QString entityPath;
    bool useDevelopmentEmulator = false; ///< Without it, clients speak TLS.

    /// The emulator's own: localhost, no port, the public key.
    static ConnectionString emulator();

    /// Ignores keys that it does not know. Throws Error, which names what is wrong and never repeats a key.
    static ConnectionString parse(const QString& text);
    QString toString() const;

    /// The steps of parse(), for a string that signs in another way. Names are in lower case.
    static QHash<QString, QString> fields(const QString& text);
    static ConnectionString withoutCredentials(const QHash<QString, QString>& fields);

    QUrl endpoint() const; ///< `sb://host[:port]`

    /// `http://host:port` or `https://host[:port]`. With the emulator's flag and no port it is 5300, as the emulator's.
    QUrl httpUrl() const;

    /// For an Authorization header or `$cbs`: the signature if there is one, else a token for the namespace.
    QString token(Time expiresAt) const;

    bool operator==(const ConnectionString&) const = default;
};

/// A token's expiry, which may be any positive number; no later than latestTime.
Time timeFromUnixSeconds(qint64 seconds);

/// Compares without revealing, by the time it takes, where the two differ.
bool isSameSecret(QByteArrayView first, QByteArrayView second);

/// 256 random bits in Base64, the form of Azure's keys.
QString randomKey();

} // namespace busbar
