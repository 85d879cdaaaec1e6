#include "http/request_log.h"

#include "model/background.h"

#include <QRegularExpression>
#include <QThreadPool>

namespace busbar::http {
namespace {

constexpr std::size_t mostLoggedRequests = 1000;
constexpr qint64 mostLoggedBytes = 8 * 1024 * 1024;
constexpr qsizetype largestLoggedBody = 16 * 1024;
constexpr qsizetype longestLoggedError = 1024;

bool isOwnControlCall(const Request& request)
{
    return request.path.startsWith(u"_busbar/") && request.header("User-Agent").value_or("").startsWith("Busbar/");
}

/// A control character in a pasted command is a keystroke to the terminal, whatever quotes stand around it.
std::optional<QString> plainTextOf(const QByteArray& body)
{
    static const QRegularExpression control(R"([^\P{Cc}\t\n\r])");
    const QString text = QString::fromUtf8(body);
    return body.isEmpty() || !body.isValidUtf8() || text.contains(control) ? std::nullopt : std::optional(text);
}

} // namespace

/// As it came, secrets and all: most are never read, and masking would slow every request.
struct RequestLog::Entry {
    HttpRecord record;
    Headers headers;
    QByteArray body;
    KeyMask keys;
    qint64 bytes = 0;

    HttpRecord masked() const
    {
        HttpRecord safe = record;
        safe.target = withoutSecrets(keys.hide(record.target));
        safe.error = withoutSecrets(keys.hide(record.error)).left(longestLoggedError);
        for (const auto& [name, value] : headers) {
            safe.headers.push_back({keys.hide(name), headerWithoutSecrets(name, keys.hide(value))});
        }
        if (const std::optional<QString> text = plainTextOf(body)) {
            safe.body = withoutSecrets(keys.hide(*text));
        }
        return safe;
    }
};

void RequestLog::add(const Request& request, const Ending& ending)
{
    if (isOwnControlCall(request)) {
        return;
    }
    const auto entry = std::make_shared<Entry>(Entry{.record = {.id = ++m_lastId,
                                                                .time = ending.startedAt,
                                                                .duration = ending.duration,
                                                                .peer = request.peer,
                                                                .method = request.method,
                                                                .origin = request.origin,
                                                                .target = request.target,
                                                                .bodySize = request.body.size()},
                                                     .headers = request.headers,
                                                     .keys = m_access.keyMask()});
    if (const qint64 announced = request.header("Content-Length").value_or("").toLongLong();
        announced > request.body.size()) {
        entry->record.bodySize = announced; // It was refused unread.
    } else if (request.body.size() <= largestLoggedBody) {
        entry->body = request.body;
    }
    if (const Response* response = ending.response) {
        entry->record.status = response->status;
        entry->record.responseSize = response->bodySize();
        if (response->status >= 400) {
            entry->record.error = QString::fromUtf8(response->body.left(2 * longestLoggedError)).trimmed();
        }
    }
    entry->bytes = entry->body.size() + 2 * (entry->record.target.size() + entry->record.error.size());
    for (const auto& [name, value] : entry->headers) {
        entry->bytes += name.size() + value.size() + qsizetype{sizeof(Header)};
    }

    m_entries.push_back(entry);
    m_bytes += entry->bytes;
    while (m_entries.size() > mostLoggedRequests || m_bytes > mostLoggedBytes) {
        m_bytes -= m_entries.front()->bytes;
        m_entries.pop_front();
    }
    emit added();
}

void RequestLog::after(qint64 id, Reply<std::vector<HttpRecord>> reply)
{
    const auto first = std::ranges::upper_bound(m_entries, id, {}, [](const auto& entry) { return entry->record.id; });
    computeInBackground<std::vector<HttpRecord>>(
        *QThreadPool::globalInstance(), this,
        [entries = std::vector(first, m_entries.end())] {
            std::vector<HttpRecord> records;
            records.reserve(entries.size());
            for (const auto& entry : entries) {
                records.push_back(entry->masked());
            }
            return records;
        },
        std::move(reply));
}

void RequestLog::clear()
{
    m_entries.clear();
    m_bytes = 0;
}

} // namespace busbar::http
