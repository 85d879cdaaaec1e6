#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

namespace busbar::ui {

/// Lines over the minutes that History keeps, with the latest values in the legend.
class Plot : public QWidget {
    Q_OBJECT

public:
    struct Line {
        QString name;
        State state = State::Info;
        QList<double> values; ///< One a step, ending now.
    };

    Plot(const QString& objectName, const QString& title);

    void setLines(std::vector<Line> lines);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawLegend(QPainter& painter) const;
    void drawAxes(QPainter& painter, const QRectF& area, double top) const;

    std::vector<Line> m_lines;
};

} // namespace busbar::ui
