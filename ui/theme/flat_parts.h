#pragma once

#include <QStyleOption>

class QPainter;

/// The shapes that FlatStyle draws its controls from.
namespace busbar::ui::flat {

inline constexpr int chevronWidth = 12;

bool showsChevron(const QStyleOptionToolButton& button); ///< A button with a text that opens a menu.
bool isMenuLine(const QStyleOption* option);
bool has(const QStyleOption* option, QStyle::StateFlag flag);
QColor borderColor(const QStyleOption* option);

/// `rest`, shaded to show that the control is pressed or under the pointer.
QColor touched(const QStyleOption* option, const QColor& rest);

void drawBox(QPainter* painter, const QRect& rect, const QColor& fill, const QColor& border);
void drawBottomLine(QPainter* painter, const QRect& rect, const QColor& color, int thickness = 1);
void drawChevron(QPainter* painter, const QRect& rect, Qt::ArrowType direction, const QColor& color); ///< Up or down.
void drawCheckBox(const QStyleOption* option, QPainter* painter);
void drawRadioButton(const QStyleOption* option, QPainter* painter);

} // namespace busbar::ui::flat
