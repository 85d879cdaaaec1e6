#include "crash/crowd.h"

namespace busbar::test {

Crowd::Crowd(quint16 port, quint32 seed, Customers others) : m_customers(std::move(others))
{
    addAmqpCustomers(m_customers);
    addHttpCustomers(m_customers);
    addControlCustomers(m_customers);
    for (const auto& customer : m_customers) {
        customer->seed(seed);
        customer->setUp(port);
    }
}

Crowd::~Crowd()
{
    askToLeave();
}

void Crowd::start(quint16 port, const Pace& pace)
{
    m_visits = 0;
    m_isLeaving = false;
    for (const auto& customer : m_customers) {
        m_threads.push_back(
            std::async(std::launch::async, &Crowd::keepVisiting, this, std::ref(*customer), port, pace));
    }
}

int Crowd::waitForVisits(int count)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_visits >= count || !m_errors.isEmpty(); });
    if (!m_errors.isEmpty()) {
        throw Error(ErrorKind::Internal, m_errors.join('\n'));
    }
    return m_visits;
}

void Crowd::waitForFailure()
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [this] { return !m_errors.isEmpty(); });
}

QStringList Crowd::finish()
{
    for (std::future<void>& thread : std::exchange(m_threads, {})) {
        thread.get();
    }
    return std::exchange(m_errors, {});
}

QStringList Crowd::stop()
{
    askToLeave();
    return finish();
}

void Crowd::verify(quint16 port)
{
    HttpCaller caller(port);
    for (const auto& customer : m_customers) {
        customer->verify(caller);
    }
}

void Crowd::keepVisiting(Customer& customer, quint16 port, const Pace& pace)
{
    const auto note = [&](const std::exception& error) {
        const std::scoped_lock lock(m_mutex);
        m_errors << QString("%1: %2").arg(customer.name(), error.what());
        m_changed.notify_all();
    };
    try {
        for (int visits = 0; visits < pace.visits; ++visits) {
            customer.visit(port);
            std::unique_lock lock(m_mutex);
            ++m_visits;
            m_changed.notify_all();
            if (m_changed.wait_for(lock, pace.pause, [this] { return m_isLeaving; })) {
                return;
            }
        }
    } catch (const Error& refusal) {
        note(refusal);
    } catch (const std::exception& breach) {
        note(breach);
        throw;
    }
}

void Crowd::askToLeave()
{
    const std::scoped_lock lock(m_mutex);
    m_isLeaving = true;
    m_changed.notify_all();
}

} // namespace busbar::test
