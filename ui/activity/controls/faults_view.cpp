#include "ui/activity/controls/faults_view.h"

#include "ui/activity/controls/fault_text.h"
#include "ui/activity/controls/test_controls.h"
#include "ui/activity/row_table.h"
#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QToolButton>

namespace busbar::ui {
namespace {

std::vector<TextTable::Cell> faultCells(const Fault& fault)
{
    QStringList calls;
    std::ranges::transform(fault.calls, std::back_inserter(calls), callName);
    const QString delay =
        fault.kind == FaultKind::Latency ? FaultsView::tr(" of %1").arg(formatDuration(fault.delay)) : QString();
    QString strikes = formatCount(fault.strikes);
    if (fault.count) {
        strikes = (fault.isSpent() ? FaultsView::tr("%1 of %2, spent") : FaultsView::tr("%1 of %2"))
                      .arg(strikes, formatCount(*fault.count));
    }
    const std::optional<State> state = fault.isSpent() ? std::optional(State::Muted) : std::nullopt;
    return {{faultName(fault.kind) + delay, state, icon("bug", state.value_or(State::Warning))},
            {fault.entity ? shortName(*fault.entity) : FaultsView::tr("Every entity"), state},
            {calls.isEmpty() ? FaultsView::tr("All") : calls.join(", "), state},
            {QString("%1 %").arg(fault.share * 100), state},
            {strikes, state}};
}

} // namespace

FaultsView::FaultsView(TestControls& controls, QAction* inject, QWidget* parent) : LiveView(tr("Faults"), parent)
{
    auto* table = new RowTable<Fault>(
        "faults", tr("Faults"),
        {{tr("Fault"), 24}, {tr("Entity")}, {tr("Calls"), 22}, {tr("Share"), 9}, {tr("Struck"), 20}}, faultCells);
    table->setPlaceholderText(
        tr("Inject a fault to see how your program copes with throttling, a lost lock, latency or "
           "a dropped connection."));
    auto* remove = new QAction(icon("x"), tr("Remove"), this);
    remove->setShortcut(QKeySequence::Delete);
    remove->setShortcutContext(Qt::WidgetShortcut);
    table->addAction(remove);
    auto* clear = new QAction(icon("eraser"), tr("Remove all"), this);
    addTool(actionButton(inject));
    addTool(named(actionButton(remove), "removeFault", {}));
    addTool(named(actionButton(clear), "clearFaults", {}));
    setContent(table);

    const auto enable = [table, remove, clear] {
        remove->setEnabled(table->selected() != nullptr);
        clear->setEnabled(!table->rows().empty());
    };
    enable();
    connect(table, &TextTable::selectionMoved, this, enable);
    connect(&controls, &TestControls::changed, this,
            [&controls, table] { table->setRows(controls.faults(), &Fault::id); });
    connect(remove, &QAction::triggered, this, [&controls, table] { controls.removeFault(table->selected()->id); });
    connect(clear, &QAction::triggered, &controls, &TestControls::clearFaults);
}

} // namespace busbar::ui
