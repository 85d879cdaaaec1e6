#pragma once

#include "model/error.h"

namespace busbar::amqp {

/// The memory that one connection makes the broker hold for what it has begun and not finished: links, parts of
/// messages, open transactions and unread replies. Each has a limit of its own, but their product would be far too
/// much.
class Budget {
public:
    static constexpr qint64 limit = 256 << 20;

private:
    friend class Charge;
    qint64 m_used = 0;
};

/// A part of a budget, given back when it is destroyed. The budget must outlive it.
class Charge {
public:
    explicit Charge(Budget& budget, qint64 bytes = 0) : m_budget(budget) { add(bytes); }
    ~Charge() { clear(); }
    Q_DISABLE_COPY_MOVE(Charge)

    /// Throws Error (QuotaExceeded) if the budget has no room.
    void add(qint64 bytes)
    {
        if (m_budget.m_used + bytes > Budget::limit) {
            throw Error(ErrorKind::QuotaExceeded,
                        QString("A connection holds at most %1 MiB of links, unfinished messages, open transactions "
                                "and unread replies.")
                            .arg(Budget::limit >> 20));
        }
        m_budget.m_used += bytes;
        m_bytes += bytes;
    }

    void remove(qint64 bytes)
    {
        m_budget.m_used -= bytes;
        m_bytes -= bytes;
    }

    void clear() { remove(m_bytes); }

private:
    Budget& m_budget;
    qint64 m_bytes = 0;
};

} // namespace busbar::amqp
