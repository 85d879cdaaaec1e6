#include "http/router.h"

#include "http/wire.h"

namespace busbar::http {
namespace {

using Captures = QHash<QString, QString>;

std::optional<Captures> matchPattern(const QStringList& pattern, const QStringList& segments)
{
    if (segments.size() < pattern.size()) {
        return std::nullopt;
    }
    Captures captures;
    qsizetype next = 0;
    for (const QString& part : pattern) {
        if (part.endsWith(u"...}")) {
            const qsizetype count = segments.size() - pattern.size() + 1;
            captures.insert(part.sliced(1).chopped(4), segments.sliced(next, count).join('/'));
            next += count;
            continue;
        }
        const QString& segment = segments[next++];
        if (!part.startsWith('{')) {
            if (part.compare(segment, Qt::CaseInsensitive) != 0) {
                return std::nullopt;
            }
        } else if (part.endsWith(u":uuid}") && QUuid::fromString(segment).isNull()) {
            return std::nullopt;
        } else {
            captures.insert(part.sliced(1).chopped(1).section(':', 0, 0), segment);
        }
    }
    return next == segments.size() ? std::optional(captures) : std::nullopt;
}

} // namespace

Router::Router(std::vector<Api> apis) : m_apis(std::move(apis))
{
    for (const Api& api : m_apis) {
        for (const Route& route : api.routes) {
            m_entries.push_back({route.pattern.split('/', Qt::SkipEmptyParts), {&api, &route}});
        }
    }
}

QStringList Router::routes() const
{
    QStringList names;
    for (const auto& [pattern, match] : m_entries) {
        const Route& route = *match.route;
        names += QString::fromLatin1(route.method.isEmpty() ? "*" : route.method) + ' ' + route.pattern;
    }
    return names;
}

Router::Match Router::match(Request& request) const
{
    for (const auto& [pattern, match] : m_entries) {
        if (!match.route->method.isEmpty() && match.route->method != request.method) {
            continue;
        }
        std::optional<Captures> captures = matchPattern(pattern, request.segments);
        if (captures && (!match.route->applies || match.route->applies(request))) {
            request.captures = std::move(*captures);
            return match;
        }
    }
    throw ProtocolError(404, QString("Nothing answers %1 /%2.").arg(QString::fromLatin1(request.method), request.path));
}

} // namespace busbar::http
