#include "model/test_controls.h"

#include "model/json_form.h"

namespace busbar {

QStringList namesOf(FaultKind)
{
    return {"serverBusy", "lockLost", "latency", "dropConnection"};
}

QStringList namesOf(FaultCall)
{
    return {"send", "receive", "settle"};
}

BUSBAR_DEFINE_JSON(Fault)
{
    field("id", it.id);
    field("entity", it.entity);
    field.required("kind", it.kind);
    field("calls", it.calls);
    field("count", it.count);
    field("share", it.share);
    field("delay", it.delay);
    field("strikes", it.strikes);
}

BUSBAR_DEFINE_JSON(Expiries)
{
    field("entity", it.entity);
    field("locks", it.locks);
    field("sessionLocks", it.sessionLocks);
    field("scheduledDue", it.scheduledDue);
    field("expiredAndDropped", it.expiredAndDropped);
    field("expiredAndDeadLettered", it.expiredAndDeadLettered);
    field("deletedAsIdle", it.deletedAsIdle);
}

} // namespace busbar
