#pragma once

#include <QString>

#include <vector>

namespace busbar::test {

/// What one HTTP route needs, and a request that it answers well.
struct RouteRow {
    enum Need {
        Nothing,
        RootPolicy, ///< Any token of it.
        Send,       ///< This and the next two on the entity.
        Listen,
        Manage,
        Namespace, ///< Its rights on the whole namespace.
        Owner,
        BasicKey,
        BearerKey,
    };

    QByteArray route; ///< As Host::httpRoutes() names it.
    Need need = Nothing;
    int status = 200;
    QByteArray body; ///< JSON has single quotes.
    QByteArray query;
    QByteArray entity = "orders";

    QByteArray method() const;
    QByteArray target() const;
};

/// Every route but those of signed URLs.
std::vector<RouteRow> routeTable();

/// What the routes for flows find: a flow named `f`.
inline constexpr const char* tableFlow = "{'name':'f','trigger':{'type':'request'},'steps':[]}";

} // namespace busbar::test
