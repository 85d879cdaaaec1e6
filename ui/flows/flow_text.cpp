#include "ui/flows/flow_text.h"

#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QHeaderView>
#include <QTableWidget>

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

QIcon flowIcon(State state)
{
    if (state == State::Info) {
        return icon("clock", state);
    }
    return state == State::Muted ? icon("circle-minus", state) : stateIcon(state);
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

QTableWidget* newFlowTable(const QStringList& titles, const QList<int>& widths)
{
    auto* table = new QTableWidget(0, static_cast<int>(titles.size()));
    styleTable(table);
    table->setHorizontalHeaderLabels(titles);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->horizontalHeader()->setStretchLastSection(true);
    for (int column = 0; column < table->columnCount(); ++column) {
        table->setColumnWidth(column, widths.value(column, 1));
    }
    return table;
}

void fillFlowTable(QTableWidget& table, const std::vector<std::vector<FlowCell>>& rows)
{
    constexpr int stateRole = Qt::UserRole;
    table.setRowCount(static_cast<int>(rows.size()));
    for (int row = 0; row < table.rowCount(); ++row) {
        for (int column = 0; column < table.columnCount(); ++column) {
            const auto& [text, state] = rows[row][column];
            if (!table.item(row, column)) {
                table.setItem(row, column, new QTableWidgetItem);
            }
            QTableWidgetItem& item = *table.item(row, column);
            if (const QVariant number = state ? static_cast<int>(*state) : QVariant(); item.data(stateRole) != number) {
                item.setData(stateRole, number);
                item.setIcon(state ? flowIcon(*state) : QIcon());
            }
            item.setText(text.left(500).simplified());
            item.setToolTip(plainToolTip(text));
        }
    }
}

} // namespace busbar::ui
