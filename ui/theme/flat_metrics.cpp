#include "ui/theme/flat_parts.h"
#include "ui/theme/flat_style.h"

#include <QTableView>

namespace busbar::ui {

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    switch (type) {
    case CT_PushButton:
        return size.expandedTo({contents.width() + 24, option->fontMetrics.height() + 12});
    case CT_LineEdit:
    case CT_ComboBox:
    case CT_ItemViewItem:
        return size.expandedTo({0, option->fontMetrics.height() + 10});
    case CT_SpinBox:
        return {size.width() + 8, option->fontMetrics.height() + 10};
    case CT_MenuItem:
        return {size.width(),
                flat::isMenuLine(option) ? 9 : std::max(size.height(), option->fontMetrics.height() + 12)};
    case CT_HeaderSection:
        return {size.width(), option->fontMetrics.height() + 10};
    case CT_ToolButton: {
        const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
        if (!button || button->toolButtonStyle != Qt::ToolButtonTextBesideIcon) {
            return size;
        }
        return size + QSize(flat::showsChevron(*button) ? 2 + flat::chevronWidth : 4, 0);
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
    case PM_MenuPanelWidth:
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
    case PM_MenuHMargin:
    case PM_MenuVMargin:
        return 4;
    case PM_LayoutLeftMargin:
    case PM_LayoutTopMargin:
    case PM_LayoutRightMargin:
    case PM_LayoutBottomMargin:
        return widget && widget->isWindow() ? 16 : QProxyStyle::pixelMetric(metric, option, widget);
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

} // namespace busbar::ui
