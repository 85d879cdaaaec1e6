#include "ui/activity/plot.h"

#include "ui/activity/history.h"
#include "ui/widgets/helpers.h"

#include <QPainter>

#include <cmath>

namespace busbar::ui {
namespace {

constexpr int plotMargin = 12;

QString plottedNumber(double value)
{
    return value < 10 ? QString::number(value) : formatCount(std::llround(value));
}

QString legendOf(const Plot::Line& line)
{
    return line.name + ' ' + plottedNumber(line.values.isEmpty() ? 0 : line.values.last());
}

double peakOf(const Plot::Line& line)
{
    return line.values.isEmpty() ? 0 : std::ranges::max(line.values);
}

/// The least of 2, 4, 10, 20, 40… that holds every value, so that its half is whole too.
double roundTop(const std::vector<Plot::Line>& lines)
{
    double peak = 2;
    for (const Plot::Line& line : lines) {
        peak = std::max(peak, peakOf(line));
    }
    const double unit = std::pow(10, std::floor(std::log10(peak)));
    const std::array tops{unit, 2 * unit, 4 * unit, 10 * unit};
    return *std::ranges::lower_bound(tops, peak);
}

/// Whole minutes, in steps, so that a young window's first seconds are not squeezed into a corner.
qsizetype spanOf(const std::vector<Plot::Line>& lines)
{
    constexpr qsizetype minute = std::chrono::minutes(1) / History::step;
    const qsizetype known = lines.empty() ? 0 : lines.front().values.size();
    return std::min<qsizetype>(((known / minute) + 1) * minute, History::steps);
}

} // namespace

Plot::Plot(const QString& objectName, const QString& title)
{
    named(this, objectName, title);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    setMinimumHeight(fontMetrics().height() * 6);
}

void Plot::setLines(std::vector<Line> lines)
{
    m_lines = std::move(lines);
    QStringList parts;
    for (const Line& line : m_lines) {
        parts.append(tr("%1, at most %2").arg(legendOf(line), plottedNumber(peakOf(line))));
    }
    setAccessibleDescription(parts.join("; "));
    update();
}

void Plot::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const double top = roundTop(m_lines);
    const auto span = static_cast<double>(spanOf(m_lines));
    const int text = fontMetrics().height();
    const int left = plotMargin + fontMetrics().horizontalAdvance(plottedNumber(top)) + 8;
    const QRectF area = rect().adjusted(left, text + 20, -plotMargin, -text - 8);
    drawLegend(painter);
    drawAxes(painter, area, top);

    painter.setRenderHint(QPainter::Antialiasing);
    for (const Line& line : m_lines) {
        QPolygonF points;
        for (qsizetype age = line.values.size(); const double value : line.values) {
            points.append({area.right() - (area.width() * static_cast<double>(--age) / span),
                           area.bottom() - (area.height() * value / top)});
        }
        // The first line is wider, so that it shows from under one with the same values.
        painter.setPen(QPen(stateColor(line.state), &line == &m_lines.front() ? 2.5 : 1.2, Qt::SolidLine, Qt::RoundCap,
                            Qt::RoundJoin));
        painter.drawPolyline(points);
        if (!points.isEmpty()) {
            painter.drawEllipse(points.last(), 1, 1);
        }
    }
}

void Plot::drawLegend(QPainter& painter) const
{
    const int baseline = 6 + fontMetrics().ascent();
    painter.setPen(palette().text().color());
    painter.drawText(plotMargin, baseline, accessibleName());
    int left = plotMargin + fontMetrics().horizontalAdvance(accessibleName());
    for (const Line& line : m_lines) {
        const QString legend = "● " + legendOf(line);
        left += 16;
        painter.setPen(stateColor(line.state));
        painter.drawText(left, baseline, legend);
        left += fontMetrics().horizontalAdvance(legend);
    }
}

void Plot::drawAxes(QPainter& painter, const QRectF& area, double top) const
{
    const double text = fontMetrics().height();
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = area.bottom() - (area.height() * share);
        painter.setPen(lineColor());
        painter.drawLine(QLineF(area.left(), y, area.right(), y));
        painter.setPen(stateColor(State::Muted));
        painter.drawText(QRectF(0, y - (text / 2), area.left() - 6, text), Qt::AlignRight, plottedNumber(top * share));
    }
    const QRectF below(area.left(), area.bottom() + 3, area.width(), text);
    painter.drawText(below, Qt::AlignLeft, tr("%1 ago").arg(formatDuration(History::step * spanOf(m_lines))));
    painter.drawText(below, Qt::AlignRight, tr("now"));
}

} // namespace busbar::ui
