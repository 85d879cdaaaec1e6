#include "ui/flows/flow_text.h"

#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {

FlowMark markOf(const FlowInfo& flow)
{
    if (!flow.flow.enabled) {
        return {QObject::tr("Disabled"), State::Muted};
    }
    return flow.problem.isEmpty() ? FlowMark{QObject::tr("Enabled"), State::Success}
                                  : FlowMark{QObject::tr("Stalled"), State::Error};
}

FlowMark markOf(RunStatus status)
{
    static const std::map<RunStatus, State> states{
        {RunStatus::Running, State::Info}, {RunStatus::Waiting, State::Info},   {RunStatus::Succeeded, State::Success},
        {RunStatus::Failed, State::Error}, {RunStatus::TimedOut, State::Error}, {RunStatus::Cancelled, State::Muted},
        {RunStatus::Skipped, State::Muted}};
    return {asWords(statusName(status)), states.at(status)};
}

FlowMark markOf(const FlowRun& run)
{
    if (run.status == RunStatus::Succeeded && run.settlement == RunSettlement::DeadLettered) {
        return {QObject::tr("Dead-lettered"), State::Warning};
    }
    if (run.status == RunStatus::Succeeded && run.settlement == RunSettlement::Abandoned) {
        return {QObject::tr("Abandoned"), State::Warning};
    }
    return markOf(run.status);
}

QIcon stepIcon(StepKind kind)
{
    static const std::map<StepKind, const char*> names{
        {StepKind::Message, "inbox"}, {StepKind::Request, "zap"},         {StepKind::Delay, "clock"},
        {StepKind::Http, "globe"},    {StepKind::Webhook, "plug"},        {StepKind::Unpack, "mail-open"},
        {StepKind::Send, "send"},     {StepKind::Publish, "radio-tower"}, {StepKind::Complete, "check"},
        {StepKind::Notify, "info"}};
    return icon(names.at(kind));
}

QString hostsSentence(const Flow& flow)
{
    const QStringList hosts = hostsOf(flow);
    return hosts.isEmpty() ? QObject::tr("It calls no other host.")
                           : QObject::tr("It will call %1.").arg(hosts.join(", "));
}

QString keptMessagesWarning(const FlowInfo& flow)
{
    return flow.keptMessages == 0 ? QString()
                                  : QObject::tr("\n\nThis also deletes %1 of which failed runs hold the only copy.")
                                        .arg(countOf(flow.keptMessages, "message"));
}

QString timeTaken(const std::optional<Time>& start, const std::optional<Time>& end)
{
    if (!start || !end) {
        return {};
    }
    const Duration taken = std::max(*end - *start, Duration());
    return taken < std::chrono::seconds(1) ? QString("%1 ms").arg(taken.count())
                                           : formatDuration(std::chrono::round<std::chrono::seconds>(taken));
}

} // namespace busbar::ui
