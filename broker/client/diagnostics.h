#pragma once

#include "model/clients.h"
#include "model/clock_state.h"
#include "model/http_record.h"
#include "model/result.h"
#include "model/test_controls.h"
#include "model/trace.h"

namespace busbar::client {

class ControlTransport;

struct ActivityRequest {
    qint64 after = 0;              ///< The number of the last event already seen.
    qint64 count = 200;            ///< The latest so many, and at most 1,000.
    std::optional<Address> entity; ///< A topic includes its subscriptions.
    bool onlyProblems = false;
};

/// What a Busbar broker shows of itself, and what a test controls in it.
class Diagnostics : public QObject {
    Q_OBJECT

public:
    explicit Diagnostics(ControlTransport& transport) : m_transport(transport) {}

    /// By MessageId, CorrelationId, InterchangeId, conversation id or x-ms-workflow-run-id; with their relatives.
    void findJourneys(const QString& id, Reply<TraceResult> reply);

    /// With all its events, and why each rule did or did not match.
    void journey(const QString& journeyId, Reply<Journey> reply);

    // These three answer oldest first.
    void activity(const ActivityRequest& request, Reply<std::vector<TraceEvent>> reply);
    void httpRequests(qint64 afterId, Reply<std::vector<HttpRecord>> reply);
    void clients(Reply<std::vector<ClientInfo>> reply);

    void clock(Reply<ClockState> reply);
    void setClockPaused(bool paused, Reply<ClockState> reply);

    /// What Namespace::advanceClock() would do at once, for each entity that it would touch.
    void previewAdvance(Duration amount, Reply<std::vector<Expiries>> reply);

    void faults(Reply<std::vector<Fault>> reply);
    void addFault(const Fault& fault, Reply<Fault> reply);
    void removeFault(qint64 id, Reply<> reply);
    void clearFaults(Reply<> reply);

    /// Empties every entity and keeps the topology. Answers how many messages there were.
    void reset(Reply<qint64> reply);

signals:
    // While the namespace is watched: each time it connects, and at each change.
    void clockChanged(const busbar::ClockState& clock);
    void faultsChanged(const std::vector<busbar::Fault>& faults);

private:
    ControlTransport& m_transport;
};

} // namespace busbar::client
