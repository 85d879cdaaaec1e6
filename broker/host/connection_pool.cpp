#include "host/connection_pool.h"

#include "host/platform.h"

namespace busbar::host {
namespace {

constexpr qsizetype roomForStrangers = 100; // Beyond the limit.
constexpr qint64 otherOpenFiles = 224;      // The store, blobs, and the calls that flows make.

} // namespace

ConnectionPool::ConnectionPool(const Services& services, int limit) : m_services(services)
{
    const qint64 files = raiseOpenFileLimit();
    m_limit = std::min<qint64>(limit, std::max(files - roomForStrangers - otherOpenFiles, files / 4));
    m_refusal = QString("The broker has %1 connections open, which is the limit.").arg(m_limit);
    if (m_limit < limit) {
        m_refusal += QString(" It may open only %1 files: see 'ulimit -Hn'.").arg(files);
    }
}

void ConnectionPool::accept(qintptr socket)
{
    if (children().size() >= m_limit + roomForStrangers) {
        delete m_strangers.begin()->second; // Now, since more may be accepted in this turn.
    }
    const quint64 number = ++m_accepted;
    auto* connection = new Connection(socket, m_services, [this, number] { admit(number); }, this);
    m_strangers.emplace(number, connection);
    connect(connection, &QObject::destroyed, this, [this, number] { m_strangers.erase(number); });
}

void ConnectionPool::admit(quint64 number)
{
    const bool wasRefusing = std::exchange(m_isRefusing, children().size() - std::ssize(m_strangers) >= m_limit);
    if (m_isRefusing) {
        if (!wasRefusing) {
            qWarning("%s New ones are refused.", qUtf8Printable(m_refusal));
        }
        throw Error(ErrorKind::QuotaExceeded, m_refusal);
    }
    m_strangers.erase(number);
}

} // namespace busbar::host
