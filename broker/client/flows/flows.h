#pragma once

#include "model/flow_run.h"
#include "model/result.h"

#include <memory>

namespace busbar::client {

class ControlTransport;
class EventStream;

/// A Busbar broker's flows and their runs. Calls behave as Namespace's do, and every one needs a secret root key.
/// A flow or run that does not exist is ErrorKind::EntityNotFound. No answer holds a flow's secrets.
class Flows : public QObject {
    Q_OBJECT

public:
    /// The transport is Namespace::control(), and must outlive this. Flows from a file go through Namespace::apply().
    explicit Flows(ControlTransport& transport);
    ~Flows() override;

    void list(Reply<std::vector<FlowInfo>> reply); ///< In name order.
    void find(const QString& name, Reply<FlowInfo> reply);

    /// Fails with EntityExists if the name is taken.
    void create(const Flow& flow, Reply<FlowInfo> reply);

    /// Creates or replaces the flow of that name. A secret left as `REDACTED` keeps its value. Runs under way finish
    /// with the steps they began with, unless the flow is now disabled or has another source, which cancels them.
    void save(const Flow& flow, Reply<FlowInfo> reply);

    /// Disabling cancels the flow's runs and abandons their messages.
    void setEnabled(const QString& name, bool enabled, Reply<FlowInfo> reply);

    /// With its history and the messages kept there.
    void remove(const QString& name, Reply<> reply);

    /// Looks for messages now, instead of after the poll or retry interval.
    void pollNow(const QString& name, Reply<FlowInfo> reply);

    /// The flow's trigger URL and pending callback URLs stop working.
    void regenerateKey(const QString& name, Reply<FlowInfo> reply);

    void runs(const RunQuery& query, Reply<std::vector<FlowRun>> reply); ///< Newest first, without their steps.
    void run(const QString& flow, const QString& runId, Reply<FlowRun> reply);
    void cancel(const QString& flow, const QString& runId, Reply<FlowRun> reply);

    /// Runs the flow, as it is now, on a copy of an ended run's input. Answers the new run.
    void resubmit(const QString& flow, const QString& runId, Reply<FlowRun> reply);

    /// Forgets the ended runs, and the messages kept in them.
    void clearHistory(const QString& flow, Reply<> reply);

    /// Starts the signals below, and reconnects by itself from then on.
    void watch();

signals:
    /// Flows or their runs have changed, or may have while the connection was down. At most five a second.
    void changed();
    void notified(const busbar::FlowNotification& notification);

private:
    void handleEvent(const QByteArray& name, const QByteArray& data);

    ControlTransport& m_transport;
    std::unique_ptr<EventStream> m_events;
};

} // namespace busbar::client
