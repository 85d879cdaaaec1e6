#include "ui/theme/flat_style.h"

#include "ui/theme/theme.h"

#include <QPainter>
#include <QStyleOption>
#include <QTableView>

namespace busbar::ui {
namespace {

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

void drawBottomLine(QPainter* painter, const QRect& rect, const QColor& color, int thickness = 1)
{
    painter->fillRect(rect.left(), rect.bottom() + 1 - thickness, rect.width(), thickness, color);
}

QColor borderColor(const QStyleOption* option)
{
    const QPalette& palette = option->palette;
    return has(option, QStyle::State_HasFocus) ? palette.link().color()
                                               : blend(lineColor(), palette.text().color(), 0.1F);
}

bool isAccented(const QStyleOption* option)
{
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    return button && button->features.testFlag(QStyleOptionButton::DefaultButton) && has(option, QStyle::State_Enabled);
}

QString spacedFromIcon(const QString& text, const QIcon& icon)
{
    return text.isEmpty() || icon.isNull() ? text : ' ' + text;
}

/// `rest`, shaded to show that the control is pressed or under the pointer.
QColor touched(const QStyleOption* option, const QColor& rest)
{
    const QColor shade = option->palette.text().color();
    if (has(option, QStyle::State_Sunken) || has(option, QStyle::State_On)) {
        return blend(rest, shade, 0.14F);
    }
    return has(option, QStyle::State_MouseOver) && has(option, QStyle::State_Enabled) ? blend(rest, shade, 0.07F)
                                                                                      : rest;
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

} // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    const QPalette& palette = option->palette;
    switch (element) {
    case PE_PanelButtonCommand: {
        const QColor fill = touched(option, (isAccented(option) ? palette.highlight() : palette.button()).color());
        drawBox(painter, option->rect, fill, isAccented(option) ? fill : borderColor(option));
        break;
    }
    case PE_PanelButtonTool:
        drawBox(painter, option->rect, touched(option, palette.window().color()),
                has(option, State_AutoRaise) ? Qt::transparent : borderColor(option));
        break;
    case PE_FrameLineEdit:
        drawBox(painter, option->rect, Qt::transparent, borderColor(option));
        break;
    case PE_Frame:
        painter->save();
        painter->setPen(borderColor(option));
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
        break;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        drawCheckBox(option, painter);
        break;
    case PE_IndicatorRadioButton:
        drawRadioButton(option, painter);
        break;
    case PE_IndicatorBranch: {
        QStyleOption branch = *option;
        if (has(option, State_Selected)) {
            branch.palette.setBrush(QPalette::WindowText, palette.highlightedText());
        }
        QProxyStyle::drawPrimitive(element, &branch, painter, widget);
        break;
    }
    case PE_FrameTabBarBase:
        drawBottomLine(painter, option->rect, lineColor());
        break;
    case PE_IndicatorToolBarSeparator:
        painter->fillRect(option->rect.center().x(), option->rect.top() + 6, 1, option->rect.height() - 12,
                          lineColor());
        break;
    case PE_FrameTabWidget:
    case PE_FrameStatusBarItem:
        break;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const QRect& rect = option->rect;
    switch (element) {
    case CE_PushButtonLabel: {
        QStyleOptionButton label = *qstyleoption_cast<const QStyleOptionButton*>(option);
        label.text = spacedFromIcon(label.text, label.icon);
        if (isAccented(option)) {
            label.palette.setBrush(QPalette::ButtonText, label.palette.highlightedText());
            label.icon = label.icon.pixmap(label.iconSize, painter->device()->devicePixelRatio(), QIcon::Selected);
        }
        QProxyStyle::drawControl(element, &label, painter, widget);
        break;
    }
    case CE_ToolButtonLabel: {
        QStyleOptionToolButton label = *qstyleoption_cast<const QStyleOptionToolButton*>(option);
        if (label.toolButtonStyle == Qt::ToolButtonTextBesideIcon) {
            label.rect.adjust(3, 0, 0, 0);
            label.text = spacedFromIcon(label.text, label.icon);
        }
        QProxyStyle::drawControl(element, &label, painter, widget);
        break;
    }
    case CE_TabBarTabShape:
        if (has(option, State_Selected) || has(option, State_MouseOver)) {
            drawBottomLine(painter, rect, has(option, State_Selected) ? option->palette.link().color() : lineColor(),
                           2);
        }
        break;
    case CE_HeaderSection:
        painter->fillRect(rect, option->palette.base());
        painter->fillRect(rect.right(), rect.top() + 5, 1, rect.height() - 10, lineColor());
        drawBottomLine(painter, rect, lineColor());
        break;
    case CE_HeaderLabel: { // The margin is meant for the sides; above and below it would clip the text.
        QStyleOptionHeader label = *qstyleoption_cast<const QStyleOptionHeader*>(option);
        label.rect.adjust(0, -3, 0, 3);
        QProxyStyle::drawControl(element, &label, painter, widget);
        break;
    }
    case CE_HeaderEmptyArea:
        painter->fillRect(rect, option->palette.base());
        drawBottomLine(painter, rect, lineColor());
        break;
    case CE_ToolBar:
        drawBottomLine(painter, rect, lineColor());
        break;
    case CE_Splitter:
        painter->fillRect(rect, lineColor());
        break;
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const
{
    if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option)) {
        QStyleOptionToolButton withoutArrow = *button;
        withoutArrow.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        QProxyStyle::drawComplexControl(control, &withoutArrow, painter, widget);
        return;
    }
    if (control != CC_ScrollBar) {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        if (control == CC_SpinBox) { // Fusion's own frame is lost in the dark scheme.
            drawBox(painter, option->rect.adjusted(0, 1, 0, -1), Qt::transparent, borderColor(option));
        }
        return;
    }
    const QColor track = option->palette.window().color();
    const QColor thumb = blend(track, option->palette.text().color(), has(option, State_MouseOver) ? 0.45F : 0.28F);
    painter->fillRect(option->rect, track);
    drawBox(painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2), thumb, thumb);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    switch (type) {
    case CT_PushButton:
        return size.expandedTo({contents.width() + 24, option->fontMetrics.height() + 12});
    case CT_LineEdit:
    case CT_ComboBox:
    case CT_SpinBox:
    case CT_ItemViewItem:
        return size.expandedTo({0, option->fontMetrics.height() + 10});
    case CT_HeaderSection:
        return {size.width(), option->fontMetrics.height() + 10};
    case CT_ToolButton: {
        const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
        return button && button->toolButtonStyle == Qt::ToolButtonTextBesideIcon ? size + QSize(4, 0) : size;
    }
    case CT_TabBarTab:
        return size.expandedTo({0, option->fontMetrics.height() + 16});
    default:
        return size;
    }
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const
{
    const QRect rect = QProxyStyle::subElementRect(element, option, widget);
    return element == SE_LineEditContents ? rect.adjusted(3, 0, -3, 0) : rect;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_SplitterWidth:
        return 1;
    case PM_ScrollBarExtent:
        return 11;
    case PM_TabBarTabShiftVertical:
    case PM_TabBarTabOverlap:
        return 0;
    case PM_ToolBarIconSize:
    case PM_ListViewIconSize:
        return 16;
    case PM_ToolBarItemMargin:
    case PM_ToolBarItemSpacing:
        return 4;
    case PM_HeaderMargin:
        return 6;
    case PM_FocusFrameHMargin: // Item views pad their cells by this.
        return qobject_cast<const QTableView*>(widget) ? 5 : QProxyStyle::pixelMetric(metric, option, widget);
    case PM_HeaderDefaultSectionSizeVertical:
        return widget ? widget->fontMetrics().height() + 10 : QProxyStyle::pixelMetric(metric, option, widget);
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returned) const
{
    switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_UnderlineShortcut:
    case SH_ItemView_ActivateItemOnSingleClick:
        return 0;
    case SH_Table_GridLineColor:
        return static_cast<int>(lineColor().rgba());
    default:
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }
}

} // namespace busbar::ui
