#include "model/message_actions.h"

#include "model/json_form.h"

namespace busbar {
namespace {

void addKept(std::vector<KeptMessages>& kept, const KeptMessages& more)
{
    constexpr std::size_t maxCauses = 20;
    constexpr std::size_t maxNumbers = 20;
    const bool isListed = std::ranges::count(kept, more.cause, &KeptMessages::cause) > 0;
    const QString cause = isListed || kept.size() + 1 < maxCauses ? more.cause : QString("Other causes.");
    auto found = std::ranges::find(kept, cause, &KeptMessages::cause);
    if (found == kept.end()) {
        found = kept.insert(found, {cause});
    }
    found->count += more.count;
    for (const qint64 number : more.sequenceNumbers) {
        if (found->sequenceNumbers.size() < maxNumbers) {
            found->sequenceNumbers.push_back(number);
        }
    }
}

} // namespace

QStringList namesOf(ActionKind)
{
    return {"delete", "deadLetter", "move", "copy", "cancelSchedule", "activate", "resubmit", "resubmitThroughTopic"};
}

void ActionReport::keep(qint64 sequenceNumber, const QString& cause)
{
    addKept(kept, {cause, 1, {sequenceNumber}});
}

void ActionReport::add(const ActionReport& nextSlice)
{
    done += nextSlice.done;
    for (const KeptMessages& more : nextSlice.kept) {
        addKept(kept, more);
    }
    QHash<QString, std::size_t> places;
    for (const Arrivals& known : arrivals) {
        places.insert(known.entity.key(), static_cast<std::size_t>(places.size()));
    }
    for (const Arrivals& more : nextSlice.arrivals) {
        if (const auto place = places.constFind(more.entity.key()); place != places.cend()) {
            arrivals[*place].count += more.count;
        } else {
            arrivals.push_back(more);
        }
    }
    for (const ActionPreview& preview : nextSlice.previews) {
        if (previews.size() < maxActionPreviews) {
            previews.push_back(preview);
        }
    }
    progress = {progress.examined + nextSlice.progress.examined, nextSlice.progress.remaining, nextSlice.progress.rest};
}

BUSBAR_DEFINE_JSON(MessageAction)
{
    field.required("kind", it.kind);
    field("target", it.target);
    field("reason", it.reason);
    field("description", it.description);
    field("breakLocks", it.breakLocks);
    field("replacement", it.replacement);
    field("sqlAction", it.sqlAction);
    field("newMessageId", it.newMessageId);
}

BUSBAR_DEFINE_JSON(ActionRequest)
{
    field.required("selection", it.selection); // So that forgetting it does not select everything.
    field.required("action", it.action);
    field("rest", it.rest);
    field("dryRun", it.dryRun);
}

BUSBAR_DEFINE_JSON(KeptMessages)
{
    field("cause", it.cause);
    field("count", it.count);
    field("sequenceNumbers", it.sequenceNumbers);
}

BUSBAR_DEFINE_JSON(Arrivals)
{
    field("entity", it.entity);
    field("count", it.count);
}

BUSBAR_DEFINE_JSON(ActionPreview)
{
    field("sequenceNumber", it.sequenceNumber);
    field("before", it.before);
    field("after", it.after);
    field("reaches", it.reaches);
    field("problem", it.problem);
}

BUSBAR_DEFINE_JSON(ActionReport)
{
    field("done", it.done);
    field("kept", it.kept);
    field("arrivals", it.arrivals);
    field("previews", it.previews);
    field("progress", it.progress);
}

} // namespace busbar
