#pragma once

#include "model/trace.h"

#include <QTreeWidget>

namespace busbar::ui {

/// The messages that an id leads to, each under the one that caused it.
class RelatedTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit RelatedTree(QWidget* parent = nullptr);

    /// Parents come first. Keeps the chosen journey if it is still there, and otherwise takes the first that matched.
    void setJourneys(const std::vector<Journey>& journeys);

    QString chosenId() const; ///< Empty if there are none.

signals:
    void chosen(); ///< Not for setJourneys().

private:
    QHash<QString, QTreeWidgetItem*> m_items; ///< By journey.
};

} // namespace busbar::ui
