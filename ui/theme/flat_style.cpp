#include "ui/theme/flat_style.h"

#include "ui/theme/flat_parts.h"
#include "ui/theme/icons.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QToolButton>

namespace busbar::ui {
namespace {

using namespace flat;

bool isAccented(const QStyleOption* option)
{
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    return button && button->features.testFlag(QStyleOptionButton::DefaultButton) && has(option, QStyle::State_Enabled);
}

/// Focus rings are for those who have pressed Tab in that window.
bool showsFocus(const QWidget* widget)
{
    return widget && widget->window()->testAttribute(Qt::WA_KeyboardFocusChange);
}

QString spacedFromIcon(const QString& text, const QIcon& icon)
{
    return text.isEmpty() || icon.isNull() ? text : ' ' + text;
}

} // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion")
{
    QCoreApplication::instance()->installEventFilter(this);
}

bool FlatStyle::eventFilter(QObject* watched, QEvent* event)
{
    const QEvent::Type type = event->type();
    const bool isAlt = (type == QEvent::KeyPress || type == QEvent::KeyRelease) &&
                       static_cast<QKeyEvent*>(event)->key() == Qt::Key_Alt;
    if ((isAlt || type == QEvent::WindowDeactivate) && watched->isWidgetType()) {
        const bool held = type == QEvent::KeyPress;
        if (std::exchange(m_altHeld, held) != held) {
            static_cast<QWidget*>(watched)->window()->update();
        }
    }
    return false;
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    const QPalette& palette = option->palette;
    switch (element) {
    case PE_PanelButtonCommand: {
        const QColor fill = touched(option, (isAccented(option) ? palette.highlight() : palette.button()).color());
        drawBox(painter, option->rect, fill, isAccented(option) ? fill : borderColor(option));
        if (isAccented(option) && has(option, State_HasFocus) && showsFocus(widget)) {
            drawBox(painter, option->rect.adjusted(2, 2, -2, -2), Qt::transparent, palette.highlightedText().color());
        }
        break;
    }
    case PE_FrameFocusRect:
        if (showsFocus(widget)) {
            const bool isOnAccent = has(option, State_Item) && has(option, State_Selected);
            const QRect around = qobject_cast<const QToolButton*>(widget) ? widget->rect() : option->rect;
            drawBox(painter, around.marginsRemoved(QMargins() + (isOnAccent ? 1 : 0)), Qt::transparent,
                    (isOnAccent ? palette.highlightedText() : palette.link()).color());
        }
        break;
    case PE_PanelMenu:
        painter->fillRect(option->rect, palette.base());
        break;
    case PE_PanelScrollAreaCorner:
        painter->fillRect(option->rect, palette.window());
        break;
    case PE_PanelButtonTool:
        drawBox(painter, option->rect, touched(option, palette.window().color()),
                has(option, State_AutoRaise) ? Qt::transparent : borderColor(option));
        break;
    case PE_FrameLineEdit:
        drawBox(painter, option->rect, Qt::transparent, borderColor(option));
        break;
    case PE_Frame:
    case PE_FrameMenu:
        painter->save();
        painter->setPen(borderColor(option));
        painter->setRenderHint(QPainter::Antialiasing);
        painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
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
    case CE_MenuItem:
        if (isMenuLine(option)) {
            painter->fillRect(rect.left(), rect.center().y(), rect.width(), 1, lineColor());
        } else {
            QProxyStyle::drawControl(element, option, painter, widget);
        }
        break;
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
        if (showsChevron(*button)) {
            drawChevron(painter, option->rect.adjusted(option->rect.width() - chevronWidth - 5, 1, -5, 0),
                        Qt::DownArrow, option->palette.placeholderText().color());
        }
        return;
    }
    if (const auto* spin = qstyleoption_cast<const QStyleOptionSpinBox*>(option)) {
        drawBox(painter, option->rect, option->palette.base().color(), borderColor(option));
        if (spin->buttonSymbols != QAbstractSpinBox::NoButtons) {
            const QColor color = option->palette.placeholderText().color();
            drawChevron(painter, subControlRect(control, option, SC_SpinBoxUp, widget), Qt::UpArrow, color);
            drawChevron(painter, subControlRect(control, option, SC_SpinBoxDown, widget), Qt::DownArrow, color);
        }
        return;
    }
    if (control != CC_ScrollBar) {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
        return;
    }
    const QColor track = option->palette.window().color();
    const QColor thumb = blend(track, option->palette.text().color(), has(option, State_MouseOver) ? 0.45F : 0.28F);
    painter->fillRect(option->rect, track);
    drawBox(painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2), thumb, thumb);
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returned) const
{
    switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_ItemView_ActivateItemOnSingleClick:
        return 0;
    case SH_UnderlineShortcut:
        return m_altHeld ? 1 : 0;
    case SH_Table_GridLineColor:
        return static_cast<int>(lineColor().rgba());
    default:
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const
{
    // Fusion's own are lost in the dark scheme. Most are for Qt's file dialog, on a desktop that offers none.
    for (const auto& [replaced, name] : {std::pair{SP_LineEditClearButton, "x"},
                                         {SP_ArrowBack, "arrow-left"},
                                         {SP_ArrowForward, "arrow-right"},
                                         {SP_FileDialogToParent, "arrow-up"},
                                         {SP_FileDialogNewFolder, "plus"},
                                         {SP_FileDialogListView, "columns-3"},
                                         {SP_FileDialogDetailedView, "list-filter"}}) {
        if (which == replaced) {
            return icon(name);
        }
    }
    return QProxyStyle::standardIcon(which, option, widget);
}

} // namespace busbar::ui
