#include "ui/flows/flow_table.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QHeaderView>
#include <QTableWidget>

namespace busbar::ui {
namespace {

QIcon flowIcon(State state)
{
    if (state == State::Info) {
        return icon("clock", state);
    }
    return state == State::Muted ? icon("circle-minus", state) : stateIcon(state);
}

} // namespace

QTableWidget* newFlowTable(const QString& objectName, const QString& accessibleName, const QStringList& titles,
                           const QList<int>& widths)
{
    auto* table = named(new QTableWidget(0, static_cast<int>(titles.size())), objectName, accessibleName);
    styleTable(table);
    table->setHorizontalHeaderLabels(titles);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->horizontalHeader()->setStretchLastSection(true);
    for (int column = 0; column < table->columnCount(); ++column) {
        table->setColumnWidth(column, widths.value(column, 1));
    }
    rememberLayout(table->horizontalHeader(), objectName + "Columns");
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
