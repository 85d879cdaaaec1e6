#include "model/trace.h"

#include "model/json_form.h"

namespace busbar {
namespace {

struct TraceWording {
    const char* name;
    const char* summary;
    const char* beforeDetail = ": ";
};

constexpr std::array traceWordings{
    TraceWording{"sent", "Sent", " by "},
    TraceWording{"refused", "Refused"},
    TraceWording{"duplicate", "Dropped as a duplicate"},
    TraceWording{"scheduled", "Scheduled", " for "},
    TraceWording{"activated", "Made available"},
    TraceWording{"routed", "Routed"},
    TraceWording{"unmatched", "Dropped, since no subscription took it"},
    TraceWording{"enqueued", "Enqueued"},
    TraceWording{"forwarded", "Forwarded", " from "},
    TraceWording{"delivered", "Delivered", " to "},
    TraceWording{"taken", "Received and deleted", " by "},
    TraceWording{"completed", "Completed"},
    TraceWording{"abandoned", "Abandoned"},
    TraceWording{"released", "Released"},
    TraceWording{"deferred", "Deferred"},
    TraceWording{"lockExpired", "Lock expired"},
    TraceWording{"expired", "Expired"},
    TraceWording{"deadLettered", "Dead-lettered"},
    TraceWording{"cancelled", "Schedule cancelled"},
    TraceWording{"deleted", "Deleted"},
    TraceWording{"moved", "Moved", " from "},
    TraceWording{"copied", "Copied", " from "},
    TraceWording{"resubmitted", "Resubmitted", " from "},
    TraceWording{"imported", "Imported"},
    TraceWording{"run", "Taken by a flow", ", in run "},
};
static_assert(traceWordings.size() == static_cast<std::size_t>(TraceKind::Run) + 1);

} // namespace

QStringList namesOf(TraceKind)
{
    static const QStringList names = [] {
        QStringList list;
        for (const TraceWording& wording : traceWordings) {
            list << wording.name;
        }
        return list;
    }();
    return names;
}

bool isProblem(TraceKind kind)
{
    using enum TraceKind;
    return std::ranges::count(std::array{Refused, Duplicate, Unmatched, Abandoned, LockExpired, Expired, DeadLettered},
                              kind) > 0;
}

QString TraceEvent::summary() const
{
    const TraceWording& wording = traceWordings[static_cast<std::size_t>(kind)];
    return detail.isEmpty() ? QString(wording.summary) : QString(wording.summary) + wording.beforeDetail + detail;
}

BUSBAR_DEFINE_JSON(RuleOutcome)
{
    field("subscription", it.subscription);
    field("rule", it.rule);
    field("verdict", it.verdict);
    field("reason", it.reason);
}

BUSBAR_DEFINE_JSON(TraceEvent)
{
    field("number", it.number);
    field("at", it.at);
    field("kind", it.kind);
    field("entity", it.entity);
    field("sequenceNumber", it.sequenceNumber);
    field("deliveryCount", it.deliveryCount);
    field("detail", it.detail);
    QString summary = it.summary();
    field("summary", summary);
    field("journeyId", it.journeyId);
    field("messageId", it.messageId);
    field("rules", it.rules);
}

BUSBAR_DEFINE_JSON(Journey)
{
    field("id", it.id);
    field("message", it.message);
    field("matched", it.matched);
    field("parentId", it.parentId);
    field("relation", it.relation);
    field("events", it.events);
    field("eventsLeftOut", it.eventsLeftOut);
}

BUSBAR_DEFINE_JSON(TraceResult)
{
    field("journeys", it.journeys);
    field("more", it.more);
    field("since", it.since);
}

} // namespace busbar
