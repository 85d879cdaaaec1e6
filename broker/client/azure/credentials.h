#pragma once

#include "client/azure/target.h"
#include "client/azure/task.h"

namespace busbar::client::azure {

struct Token {
    QString text;
    Time expiresAt = latestTime;
    Time renewAt = latestTime;

    QByteArray authorization() const; ///< For an HTTP header.
};

/// Tokens for the whole namespace: signed with the connection string's key, or fetched from the `az` login.
class Credentials : public QObject {
    Q_OBJECT

public:
    Credentials(RemoteTarget target, Duration tokenLife, Duration patience);

    /// The same token until it is due for renewal.
    Task<Token> token();

    /// After a refusal: the user may have logged in again, or been given a role.
    void forget() { m_token.reset(); }

signals:
    void fetched();

private:
    Token signToken() const;
    Task<Token> askAzureCli() const;

    RemoteTarget m_target;
    Duration m_tokenLife;
    Duration m_patience;
    std::optional<Token> m_token;
    bool m_isFetching = false;
};

} // namespace busbar::client::azure
