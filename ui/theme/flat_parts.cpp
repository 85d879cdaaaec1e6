#include "ui/theme/flat_parts.h"

#include "ui/theme/theme.h"

#include <QPainter>

namespace busbar::ui::flat {

bool showsChevron(const QStyleOptionToolButton& button)
{
    return button.features.testFlag(QStyleOptionToolButton::HasMenu) &&
           button.toolButtonStyle == Qt::ToolButtonTextBesideIcon;
}

bool isMenuLine(const QStyleOption* option)
{
    const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
    return item && item->menuItemType == QStyleOptionMenuItem::Separator && item->text.isEmpty();
}

bool has(const QStyleOption* option, QStyle::StateFlag flag)
{
    return option->state.testFlag(flag);
}

void drawBox(QPainter* painter, const QRect& rect, const QColor& fill, const QColor& border)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(border);
    painter->setBrush(fill);
    painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter->restore();
}

void drawBottomLine(QPainter* painter, const QRect& rect, const QColor& color, int thickness)
{
    painter->fillRect(rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness, color);
}

QColor borderColor(const QStyleOption* option)
{
    const QPalette& palette = option->palette;
    return has(option, QStyle::State_HasFocus) ? palette.link().color()
                                               : blend(lineColor(), palette.text().color(), 0.1F);
}

QColor touched(const QStyleOption* option, const QColor& rest)
{
    const QColor shade = option->palette.text().color();
    if (has(option, QStyle::State_Sunken) || has(option, QStyle::State_On)) {
        return blend(rest, shade, 0.14F);
    }
    return has(option, QStyle::State_MouseOver) && has(option, QStyle::State_Enabled) ? blend(rest, shade, 0.07F)
                                                                                      : rest;
}

void drawChevron(QPainter* painter, const QRect& rect, Qt::ArrowType direction, const QColor& color)
{
    const qreal tip = direction == Qt::UpArrow ? -1.5 : 1.5;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(QRectF(rect).center());
    painter->setPen(QPen(color, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->drawPolyline(QPolygonF(QList<QPointF>{{-3, -tip}, {0, tip}, {3, -tip}}));
    painter->restore();
}

void drawCheckBox(const QStyleOption* option, QPainter* painter)
{
    const QPalette& palette = option->palette;
    if (has(option, QStyle::State_Off)) {
        drawBox(painter, option->rect, palette.base().color(),
                blend(borderColor(option), palette.text().color(), 0.2F));
        return;
    }
    const QColor fill = (has(option, QStyle::State_Enabled) ? palette.highlight() : palette.text()).color();
    drawBox(painter, option->rect, fill, fill);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(QRectF(option->rect).center());
    painter->setPen(QPen(palette.highlightedText(), 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    const QList<QPointF> tick{{-3.2, 0.2}, {-1, 2.5}, {3.2, -2.5}};
    const QList<QPointF> dash{{-3, 0}, {3, 0}};
    painter->drawPolyline(QPolygonF(has(option, QStyle::State_On) ? tick : dash));
    painter->restore();
}

void drawRadioButton(const QStyleOption* option, QPainter* painter)
{
    const QPalette& palette = option->palette;
    const bool on = has(option, QStyle::State_On);
    const qreal ring = on ? 4 : 1;
    const QColor fill = (has(option, QStyle::State_Enabled) ? palette.highlight() : palette.text()).color();
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(on ? fill : blend(borderColor(option), palette.text().color(), 0.2F), ring));
    painter->setBrush(on ? palette.highlightedText() : palette.base());
    painter->drawEllipse(QRectF(option->rect).adjusted(ring / 2, ring / 2, -ring / 2, -ring / 2));
    painter->restore();
}

} // namespace busbar::ui::flat
