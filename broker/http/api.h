#pragma once

#include "http/exchange.h"

namespace busbar::http {

inline constexpr qint64 defaultBodyLimit = 1024 * 1024;

struct Route {
    QByteArray method; ///< Empty for any.

    /// Segments, matched in any letter case: `_busbar/entities/{entity...}/rules/{rule}`. `{name}` captures one
    /// segment; `{name:uuid}` one that is a UUID; `{name...}`, which may appear once, one or more. The capture `entity`
    /// is also where the token's policy is looked up, if it is not the namespace's.
    QString pattern;

    /// Runs once the credentials are verified and the body is read. It must check the rights it needs with
    /// `request().grant.require()`. An Error that it throws fails the exchange.
    std::function<void(Exchange&)> handle;

    /// The largest body it takes, if not defaultBodyLimit. Asked before the body is read, and may throw Error.
    /// In an API without credentials it must check the URL's signature; a route there that has none takes 16 KiB.
    std::function<qint64(const Request&)> bodyLimit;

    /// Whether it takes a request that fits the pattern, if not always. Another may then name an entity.
    std::function<bool(const Request&)> applies;
};

enum class Credentials {
    None,
    Token,      ///< A SAS token, or `Bearer` and an Entra token.
    TokenOrKey, ///< Also `Bearer` and a key of the root policy.
    BasicKey,   ///< Only `Basic`, with PubSub's user name and a secret key.
    BearerKey,  ///< Only `Bearer` and a secret key.
};

/// Routes that share their credentials and their form of errors. A request takes the first route that fits, in the
/// order of the server's APIs. The functions own, or share, whatever state they need, and live as long as the server.
struct Api {
    Credentials credentials = Credentials::Token;

    /// Starts from statusOf(). The request's body may be missing.
    std::function<Response(const Request&, const Error&)> refusal;

    std::vector<Route> routes;
};

} // namespace busbar::http
