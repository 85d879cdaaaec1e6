#pragma once

#include "http/api.h"

namespace busbar::http {

/// Finds the route for a request.
class Router {
public:
    struct Match {
        const Api* api;
        const Route* route;
    };

    explicit Router(std::vector<Api> apis);
    Q_DISABLE_COPY_MOVE(Router)

    /// Sets the request's captures. Throws ProtocolError if nothing fits.
    Match match(Request& request) const;

    QStringList routes() const; ///< `GET _busbar/peek/{entity...}`, with `*` for any method.

private:
    struct Entry {
        QStringList pattern;
        Match match;
    };

    std::vector<Api> m_apis;
    std::vector<Entry> m_entries;
};

} // namespace busbar::http
