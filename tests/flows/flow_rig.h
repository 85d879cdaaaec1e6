#pragma once

#include "client/flows/flows.h"
#include "client/namespace.h"
#include "support/answer.h"
#include "support/pubsub_client.h"
#include "support/running_broker.h"
#include "support/web_service.h"

#include <QTemporaryDir>

namespace busbar::test {

/// JSON written with single quotes.
Json quotedJson(QString text);

Message messageWith(const QByteArray& body, const Properties& properties = {});

/// Runs the event loop until the condition holds. Throws Error after a generous time.
void waitUntil(const std::function<bool()>& condition);

/// A real broker with the queues `in` and `out`, its owner's client, and an endpoint. Its clock is paused, so only
/// advance() makes time pass. Calls about runs concern the flow `f`.
class FlowRig {
public:
    enum Storage { InMemory, OnDisk };
    explicit FlowRig(Storage storage = InMemory);

    /// On the same folder and, after stop(), the same port.
    void restart();

    /// Its port then refuses connections, and stays reserved.
    void stop();

    RunningBroker& broker() { return *m_broker; }
    client::Namespace& space() { return *m_space; }
    client::Flows& flows() { return *m_flows; }
    void advance(Duration amount) { m_broker->advanceClock(amount); }

    /// Saves the flow `f`. `SITE` stands for the endpoint's origin. A trigger without a type reads `in`.
    FlowInfo define(const QString& steps, const QString& trigger = {});
    Flow flowOf(const QString& steps, const QString& trigger = {}) const;
    FlowInfo info();

    void send(const Message& message, const QString& target = "in");
    std::vector<ReceivedMessage> peek(const QString& source);
    EntityCounts counts(const QString& entity = "in") { return m_broker->info(entity).counts; }

    /// Without an Authorization header, unless given one.
    HttpResponse call(const QString& url, const QByteArray& body = {}, const HttpClient::Headers& headers = {},
                      const QByteArray& method = "POST");

    std::vector<FlowRun> runs(); ///< Oldest first.

    // These wait for the flow's nth run, counting from 1, and return it with its steps.
    FlowRun waitForRun(const std::function<bool(const FlowRun&)>& condition, std::size_t number = 1);
    FlowRun waitForEnd(std::size_t number = 1);
    FlowRun waitForWaiting(std::size_t number = 1);
    FlowRun waitForAttempts(std::size_t step, std::size_t attempts, std::size_t number = 1);

    WebService service;

private:
    void shutDown();

    QTcpSocket m_reservation;
    QTemporaryDir m_folder;
    host::Options m_options = RunningBroker::defaults();
    std::optional<RunningBroker> m_broker;
    std::unique_ptr<client::Namespace> m_space;
    std::optional<client::Flows> m_flows;
};

QString textOf(const Message& message, QStringView property); ///< Null if it has none.

} // namespace busbar::test
