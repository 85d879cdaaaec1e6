#pragma once

#include "crash/customer.h"

#include <condition_variable>
#include <future>

namespace busbar::test {

struct Pace {
    int visits = std::numeric_limits<int>::max(); ///< Of each customer, at most.
    Duration pause{};                             ///< After each visit.
};

/// Every kind of customer, each visiting a broker again and again on a thread of its own until a call fails.
class Crowd {
public:
    /// Sets them up on a new broker.
    Crowd(quint16 port, quint32 seed, Customers others = {});
    ~Crowd();
    Q_DISABLE_COPY_MOVE(Crowd)

    const Customers& customers() const { return m_customers; }

    void start(quint16 port, const Pace& pace = {});

    /// Waits for that many visits in all since start(), and returns how many there were. Throws Error if one has
    /// failed.
    int waitForVisits(int count);
    void waitForFailure();

    /// Waits until all have left, and returns the errors that made them. stop() asks them to leave first.
    QStringList finish();
    QStringList stop();

    /// See Customer::verify().
    void verify(quint16 port);

private:
    void keepVisiting(Customer& customer, quint16 port, const Pace& pace);
    void askToLeave();

    Customers m_customers;
    std::mutex m_mutex; ///< For the next four.
    std::condition_variable m_changed;
    int m_visits = 0;
    QStringList m_errors;
    bool m_isLeaving = false;
    std::vector<std::future<void>> m_threads;
};

} // namespace busbar::test
