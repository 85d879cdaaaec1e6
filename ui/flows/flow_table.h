#pragma once

#include "ui/theme/theme.h"

#include <optional>

class QTableWidget;

/// The small tables of flows, runs, steps and attempts.
namespace busbar::ui {

struct FlowCell {
    QString text;
    std::optional<State> state; ///< Gives it that state's icon.
};

/// A read-only table of single rows, whose last column takes the width that is left. Widths that the user chooses are
/// remembered under its object name.
QTableWidget* newFlowTable(const QString& objectName, const QString& accessibleName, const QStringList& titles,
                           const QList<int>& widths);

/// Changes the cells in place, so that the view keeps its place.
void fillFlowTable(QTableWidget& table, const std::vector<std::vector<FlowCell>>& rows);

} // namespace busbar::ui
