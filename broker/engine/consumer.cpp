#include "engine/consumer.h"

#include "engine/queue.h"

namespace busbar::engine {

Consumer::Consumer(Queue& queue, ReceiverOptions options, ReceiverEvents events)
    : m_queue(&queue), m_context(queue.context()), m_options(std::move(options)),
      m_events(std::make_shared<const ReceiverEvents>(std::move(events)))
{
}

Consumer::~Consumer()
{
    leaveQueue();
}

void Consumer::setCredit(quint32 credit)
{
    m_credit = credit;
    setDraining(false);
}

void Consumer::drain()
{
    setDraining(true);
}

void Consumer::setPaused(bool paused)
{
    m_paused = paused;
    updateWaiting();
}

void Consumer::join(Lane& lane)
{
    m_lane = &lane;
    updateWaiting();
}

void Consumer::joinSession(Lane& lane, const QString& sessionId, Time lockedUntil)
{
    m_timeout.reset();
    m_options.session = ReceiverOptions::Session::Named;
    m_options.sessionId = sessionId;
    notify([this, &lane, sessionId, lockedUntil, events = m_events] {
        join(lane);
        if (events->sessionAccepted) {
            events->sessionAccepted(sessionId, lockedUntil);
        }
    });
}

void Consumer::closeAt(Time time, const Error& error)
{
    m_timeout.emplace(m_context.clock, [this, error] { close(error); }, Alarm::Kind::Timeout);
    m_timeout->set(time);
}

void Consumer::close(const Error& error)
{
    leaveQueue();
    notify([error, events = m_events] {
        if (events->closed) {
            events->closed(error);
        }
    });
}

void Consumer::deliver(const Delivery& delivery)
{
    m_credit -= m_credit == unlimitedCredit ? 0 : 1;
    updateWaiting();
    const auto events = m_events;
    events->delivered(delivery);
}

void Consumer::finishDrain()
{
    m_credit = 0;
    m_draining = false;
    updateWaiting();
    if (const auto events = m_events; events->drained) {
        events->drained();
    }
}

void Consumer::setDraining(bool draining)
{
    if (std::exchange(m_draining, draining) != draining && m_lane) {
        m_lane->stopWaiting(*this); // To rejoin at the other end.
    }
    updateWaiting();
}

void Consumer::updateWaiting()
{
    if (!m_lane) {
        return;
    }
    if (!m_paused && (m_credit > 0 || m_draining)) {
        m_lane->wait(*this);
    } else {
        m_lane->stopWaiting(*this);
    }
}

void Consumer::leaveQueue()
{
    m_timeout.reset();
    if (m_lane) {
        std::exchange(m_lane, nullptr)->stopWaiting(*this);
    }
    if (m_queue) {
        std::exchange(m_queue, nullptr)->detach(*this);
    }
}

void Consumer::notify(std::function<void()> notice)
{
    m_notice.emplace(m_context.tasks, std::move(notice));
    m_notice->schedule();
}

} // namespace busbar::engine
