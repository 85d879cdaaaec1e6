#include "ui/messages/reason_counter.h"

#include "client/message_tools.h"

namespace busbar::ui {

ReasonCounter::ReasonCounter(client::Namespace& broker, QObject* parent) : QObject(parent), m_broker(broker)
{
    m_due.setSingleShot(true);
    connect(&m_due, &QTimer::timeout, this, &ReasonCounter::refresh);
}

void ReasonCounter::setSource(const Address& source)
{
    ++m_visit;
    m_source = source;
    m_groups.clear();
    m_reading = false;
    refresh();
}

void ReasonCounter::markStale()
{
    if (!m_due.isActive()) {
        m_due.start(std::chrono::milliseconds(400));
    }
}

void ReasonCounter::refresh()
{
    if (m_source.subQueue == SubQueue::Main) {
        return;
    }
    if (std::exchange(m_reading, true)) {
        m_due.start(std::chrono::seconds(2));
        return;
    }
    const auto take = [this, visit = m_visit](const Result<std::vector<DeadLetterGroup>>& groups) {
        if (visit == m_visit) {
            m_reading = false;
            m_groups = groups.ok() ? groups.value() : std::vector<DeadLetterGroup>(); // The table shows the error.
            emit counted();
        }
    };
    m_broker.messageTools().deadLetterGroups(m_source, {this, take});
}

} // namespace busbar::ui
