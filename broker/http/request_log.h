#pragma once

#include "http/message.h"
#include "model/http_record.h"
#include "model/result.h"

#include <deque>

namespace busbar::http {

/// The latest requests, in memory only: 1,000 of them, or fewer if they are large. What Busbar's own window and
/// command line ask of the control API is left out.
class RequestLog : public QObject {
    Q_OBJECT

public:
    struct Ending {
        Time startedAt{};
        Duration duration{};
        const Response* response = nullptr; ///< Null if the connection ended without one.
    };

    /// The keys in force are masked wherever they appear. `access` must outlive the log.
    explicit RequestLog(const access::Access& access) : m_access(access) {}

    void add(const Request& request, const Ending& ending);

    /// The records with a greater id, oldest first. Answers later, since a worker masks their secrets.
    void after(qint64 id, Reply<std::vector<HttpRecord>> reply);

    qint64 lastId() const { return m_lastId; }
    void clear();

signals:
    void added();

private:
    struct Entry;

    const access::Access& m_access;
    std::deque<std::shared_ptr<const Entry>> m_entries;
    qint64 m_bytes = 0;
    qint64 m_lastId = 0;
};

} // namespace busbar::http
