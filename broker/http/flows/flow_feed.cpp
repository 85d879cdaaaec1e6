#include "http/flows/flow_feed.h"

#include "http/control/json_exchange.h"

#include <QTimer>

#include <deque>

namespace busbar::http {
namespace {

constexpr Duration flowEventInterval{200};
constexpr std::size_t mostUnsentNotifications = 100;

class FlowFeed : public QObject {
public:
    FlowFeed(flows::Flows& flows, Exchange& exchange) : QObject(&exchange), m_exchange(exchange)
    {
        m_timer.setSingleShot(true);
        m_timer.setInterval(flowEventInterval);
        connect(&m_timer, &QTimer::timeout, this, &FlowFeed::send);
        connect(&flows, &flows::Flows::changed, this, &FlowFeed::schedule);
        connect(&flows, &flows::Flows::notified, this, [this](const FlowNotification& notification) {
            if (m_unsent.size() == mostUnsentNotifications) {
                m_unsent.pop_front();
            }
            m_unsent.push_back(notification);
            schedule();
        });
        exchange.beginStream("text/event-stream");
        exchange.stream(control::serverSentEvent("changed", Json::object()));
    }

private:
    void schedule()
    {
        if (!m_timer.isActive()) {
            m_timer.start();
        }
    }

    void send()
    {
        if (m_exchange.isBehind()) {
            schedule();
            return;
        }
        QByteArray events;
        for (const FlowNotification& notification : std::exchange(m_unsent, {})) {
            events += control::serverSentEvent("notification", toJson(notification));
        }
        m_exchange.stream(events + control::serverSentEvent("changed", Json::object()));
    }

    Exchange& m_exchange;
    std::deque<FlowNotification> m_unsent;
    QTimer m_timer;
};

} // namespace

void streamFlowEvents(flows::Flows& flows, Exchange& exchange)
{
    new FlowFeed(flows, exchange);
}

} // namespace busbar::http
