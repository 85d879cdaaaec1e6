#pragma once

#include "ui/rules/routing/lanes.h"
#include "ui/theme/theme.h"

#include <QPalette>
#include <QRect>

class QPainter;

namespace busbar::ui {

/// Where the boxes of a lane lie.
struct LaneLayout {
    LaneLayout(const Lanes& lanes, const QRect& lane);

    /// With many lanes each gets one line of text, so that more are in view.
    static bool isCompact(const Lanes& lanes);
    static int height(const Lanes& lanes, const QFontMetrics& metrics);

    QRect lane;
    int trunk = 0; ///< The x of the line that all lanes branch from.
    QRect rule;
    QRect subscription;
    QRect forward; ///< Empty if no subscription forwards.
};

/// Draws the routing diagram, a lane at a time.
class LanePainter {
public:
    LanePainter(QPainter& painter, const Lanes& lanes, QPalette palette, const QFont& font);

    /// The topic's box and the titles of the columns, above the first lane.
    void drawHead(const QRect& rect);
    void drawLane(const QRect& rect, int row, bool selected);

private:
    struct Box {
        QString iconName;
        QString title;
        QString detail; ///< The second line, left out of a compact lane.
        QString count;
        QString alarm;              ///< A count in red, after the other.
        std::optional<State> light; ///< Set if the test message gets here.
        State iconState = State::Muted;
        bool titleIsCode = false;
        bool detailIsCode = false;
        bool dashed = false;
    };

    Box ruleBox(const Lane& lane) const;
    Box subscriptionBox(const Lane& lane) const;
    std::optional<Box> forwardBox(const Lane& lane) const;
    std::optional<State> lightOf(const Lane& lane) const;
    std::optional<State> lightFrom(int row) const;

    void drawBox(const QRect& rect, const Box& box, bool selected = false);
    void drawWire(QPoint from, QPoint to, std::optional<State> light);
    void drawArrow(QPoint from, QPoint to, std::optional<State> light);
    void drawText(const QRect& rect, const QString& text, const QFont& font, const QColor& color);
    QColor wireColor(std::optional<State> light) const;

    QPainter& m_painter;
    const Lanes& m_lanes;
    QPalette m_palette;
    QFont m_font;
    QFont m_codeFont;
};

} // namespace busbar::ui
