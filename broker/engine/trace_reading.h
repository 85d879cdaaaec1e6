#pragma once

#include "model/trace.h"

/// Questions to Engine::trace(). Each takes time in proportion to the trace's bounded size at most.
namespace busbar::engine {

class Trace;

/// The journeys whose MessageId, CorrelationId, InterchangeId, conversation id or x-ms-workflow-run-id is `id`, and
/// those related to them by such ids. A journey's own id serves too. Each has at most 100 events.
TraceResult findJourneys(const Trace& trace, const QString& id);

/// With up to 10,000 events, and each rule's outcome. Throws Error (MessageNotFound) if nothing of it is held.
Journey journey(const Trace& trace, const QString& journeyId);

/// The latest `count` events (at most 1,000) numbered above `after`, oldest first. A topic includes its subscriptions.
std::vector<TraceEvent> recentEvents(const Trace& trace, qint64 after, qint64 count,
                                     const std::optional<Address>& entity = {}, bool onlyProblems = false);

} // namespace busbar::engine
