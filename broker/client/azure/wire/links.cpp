#include "client/azure/wire/links.h"

namespace busbar::client::azure {
namespace {

/// The link for that path, which `make` replaces if it has failed.
template <typename Kept, typename Make>
std::shared_ptr<Kept> keptLink(std::map<QString, std::shared_ptr<Kept>>& links, const QString& path, const Make& make)
{
    constexpr std::size_t mostKept = 100;
    if (links.size() > mostKept) {
        links.clear();
    }
    std::shared_ptr<Kept>& link = links[path.toLower()];
    if (!link || link->failure()) {
        link = make();
    }
    return link;
}

Request tokenRequest(const Token& token, const QString& audience)
{
    Request request{{{"operation", QString("put-token")},
                     {"type", QString(SasToken::isOne(token.text) ? "servicebus.windows.net:sastoken" : "jwt")},
                     {"name", audience},
                     {"expiration", token.expiresAt}}};
    request.body = amqp::Writer().string(token.text).take();
    return request;
}

} // namespace

Links::Links(Route& route) : m_route(route)
{
    m_renewal.setSingleShot(true);
    m_renewal.setTimerType(Qt::PreciseTimer);
    m_renewal.callOnTimeout(this, [this] {
        const auto retry = [this](const Result<>& renewed) {
            if (!renewed.ok()) {
                m_renewal.start(m_route.timing().poll);
            }
        };
        m_tasks.run<Done>({this, retry}, [this] { return renewTokens(m_line); });
    });
}

Task<std::shared_ptr<Sender>> Links::sender(Address target)
{
    const QString path = linkPath(target);
    const std::shared_ptr<Line> line = co_await authorized(path);
    const std::shared_ptr<Sender> link = keptLink(line->senders, path, [&] {
        return std::make_shared<Sender>(std::make_shared<Session>(line->connection), path);
    });
    co_await link->attached();
    co_return link;
}

Task<std::shared_ptr<RequestChannel>> Links::management(Address entity)
{
    const QString path = linkPath(entity) + "/$management";
    const std::shared_ptr<Line> line = co_await authorized(path);
    const std::shared_ptr<RequestChannel> channel =
        keptLink(line->management, path, [&] { return std::make_shared<RequestChannel>(line->connection, path); });
    co_await channel->attached();
    co_return channel;
}

Task<std::shared_ptr<Receiver>> Links::receiver(Address source)
{
    const Link::Terms terms{.source = linkPath(source)};
    const std::shared_ptr<Line> line = co_await authorized(terms.source);
    const auto link = std::make_shared<Receiver>(std::make_shared<Session>(line->connection), terms);
    co_await link->attached();
    co_return link;
}

Task<std::shared_ptr<Receiver>> Links::sessionReceiver(Address source, std::optional<QString> sessionId, Duration wait)
{
    const Link::Terms terms = sessionTerms(linkPath(source), sessionId, sessionId ? m_route.timing().patience : wait);
    const std::shared_ptr<Line> line = co_await authorized(terms.source);
    const auto link = std::make_shared<Receiver>(std::make_shared<Session>(line->connection), terms);
    try {
        co_await link->attached(wait);
    } catch (const Error& error) {
        if (sessionId || error.kind() != ErrorKind::Timeout || line->connection->failure()) {
            throw;
        }
        co_return nullptr;
    }
    co_return link;
}

Task<> Links::connect()
{
    co_await open();
}

Task<std::shared_ptr<Links::Line>> Links::open()
{
    if (!m_line || m_line->connection->failure()) {
        m_line = std::make_shared<Line>();
        m_line->connection = std::make_shared<Connection>(m_route);
    }
    const std::shared_ptr<Line> line = m_line;
    co_await line->connection->opened();
    co_return line;
}

Task<std::shared_ptr<Links::Line>> Links::authorized(QString path)
{
    co_await m_route.credentials().token(); // First, because Azure drops a connection that shows none for 20 s.
    const std::shared_ptr<Line> line = co_await open();
    co_await putToken(*line, path);
    co_return line;
}

Task<> Links::putToken(Line& line, const QString& path)
{
    const Token token = co_await m_route.credentials().token();
    if (token.renewAt < latestTime) {
        const Duration left = std::clamp<Duration>(token.renewAt - wallTime(), {}, std::chrono::days(1));
        // A new token leaves the other paths with the old one, whose renewal must not be put off.
        if (!m_renewal.isActive() || left < m_renewal.remainingTimeAsDuration()) {
            m_renewal.start(left);
        }
    }
    if (const auto put = line.tokens.find(path); put != line.tokens.end() && put->second == token.text) {
        co_return;
    }
    if (!line.cbs || line.cbs->failure()) {
        line.cbs = std::make_shared<RequestChannel>(line.connection, "$cbs");
    }
    const std::shared_ptr<RequestChannel> cbs = line.cbs;
    co_await cbs->attached();
    const QString audience = m_route.target().connection.endpoint().toString(QUrl::RemovePort) + '/' + path;
    co_await cbs->ask(tokenRequest(token, audience));
    line.tokens[path] = token.text;
}

Task<> Links::renewTokens(std::shared_ptr<Line> line)
{
    if (line->connection->failure()) {
        co_return;
    }
    const std::map<QString, QString> tokens = line->tokens;
    for (const auto& entry : tokens) {
        try {
            co_await putToken(*line, entry.first);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::EntityNotFound) {
                throw;
            }
            line->tokens.erase(entry.first);
        }
    }
}

QString linkPath(const Address& address)
{
    QString entity = address.isSubscription() ? address.name + "/Subscriptions/" + address.subscription : address.name;
    if (address.subQueue == SubQueue::Main) {
        return entity;
    }
    return entity + (address.subQueue == SubQueue::DeadLetter ? "/$DeadLetterQueue" : "/$Transfer/$DeadLetterQueue");
}

} // namespace busbar::client::azure
