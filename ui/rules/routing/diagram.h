#pragma once

#include "ui/entities/page.h"
#include "ui/rules/routing/lanes.h"

#include <QListView>

namespace busbar::ui {

/// A topic's routing from left to right: rules, subscriptions, forwards. It is a list of lanes under a fixed head, so
/// it scrolls, takes the keyboard and paints only what is in view, however many subscriptions there are.
class Diagram : public QListView {
    Q_OBJECT

public:
    explicit Diagram(Lanes& lanes, QWidget* parent = nullptr);

    const Lane* selectedLane() const;

    /// For new counts or a new test message.
    void redraw();

    /// Scrolls to the test message's way, unless part of it is in view.
    void revealLitLane();

signals:
    void laneSelected();
    void opened(const busbar::ui::Destination& destination);
    void unmatchedOpened();

protected:
    void updateGeometries() override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void openRule(const Lane& lane);

    Lanes& m_lanes;
    QWidget* m_head;
};

} // namespace busbar::ui
