#include "flows/listener.h"

#include "model/http_record.h"

namespace busbar::flows {
namespace {

constexpr int transientRetries = 5;

} // namespace

Listener::Listener(std::shared_ptr<Definition> definition, Events events)
    : m_definition(std::move(definition)), m_trigger(m_definition->flow().trigger),
      m_endpoint(m_definition->endpointOf(m_trigger)), m_events(std::move(events)),
      m_endOfRest(m_definition->context().clock(), [this] { pollNow(); })
{
    proceed();
}

Listener::~Listener()
{
    m_endpoint->stopReceiving();
}

void Listener::proceed()
{
    // From the event loop, so that a backlog does not keep the broker's thread.
    QMetaObject::invokeMethod(this, &Listener::ask, Qt::QueuedConnection);
}

void Listener::restFor(Duration duration)
{
    m_isResting = true;
    m_endOfRest.set(m_definition->context().clock().now() + duration);
}

void Listener::pollNow()
{
    m_endOfRest.cancel();
    m_isResting = false;
    proceed();
}

void Listener::ask()
{
    const qint64 room = m_isAsking || m_isResting ? 0 : m_events.room();
    if (room <= 0) {
        return;
    }
    // After a failure it asks for a prompt answer, which shows that the source is back.
    const bool waits = m_trigger.pollInterval == Duration::zero() && m_failuresInARow == 0;
    m_isAsking = true;
    m_endpoint->receive(static_cast<int>(room), waits, {this, std::bind_front(&Listener::take, this)});
}

void Listener::take(const Result<Endpoint::Messages>& messages)
{
    m_isAsking = false;
    if (!messages.ok()) {
        retryLater(messages.error());
        return;
    }
    m_failuresInARow = 0;
    setProblem({});
    std::ranges::for_each(messages.value(), m_events.delivered);
    if (messages.value().empty() && m_trigger.pollInterval > Duration::zero()) {
        restFor(m_trigger.pollInterval);
    }
    proceed();
}

void Listener::retryLater(const Error& error)
{
    const bool isPassing = ++m_failuresInARow <= transientRetries && isTransient(error);
    const QString cause = withoutSecrets(error.message());
    if (!isPassing && m_trigger.stopOnError) {
        m_isResting = true;
        setProblem(cause + " The flow has stopped, until it is told to poll.");
        return;
    }
    const Duration interval = isPassing ? reconnectInterval : m_trigger.retryInterval;
    restFor(interval);
    setProblem(QString("%1 Attempt %2 failed; the next follows in %3.")
                   .arg(cause, QString::number(m_failuresInARow), formatDuration(interval)));
}

void Listener::setProblem(const QString& problem)
{
    if (std::exchange(m_problem, problem) == problem) {
        return;
    }
    m_definition->context().logAbout(m_definition->flow().name,
                                     problem.isEmpty() ? "It reaches its source again." : problem);
    m_definition->context().changed();
}

} // namespace busbar::flows
