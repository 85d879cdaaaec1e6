#pragma once

#include <QColor>
#include <QFont>

#include <functional>

class QWidget;

/// The explorer's look. Ordinary colours come from a widget's palette; these are the ones a palette lacks.
namespace busbar::ui {

enum class Scheme { System, Light, Dark };

/// Gives the whole application its style and palette. May be called again at any time.
void applyScheme(Scheme scheme);

enum class State { Muted, Info, Success, Warning, Error };

QColor stateColor(State state);      ///< For text, icons and lines.
QColor stateBackground(State state); ///< A tint that ordinary text and stateColor() are both readable on.
QColor lineColor();                  ///< For borders and separators.

enum class Syntax { Keyword, Name, Text, Number, Comment };
QColor syntaxColor(Syntax syntax);

/// `amount` of `top`, from 0 to 1, over `bottom`.
QColor blend(const QColor& bottom, const QColor& top, float amount);

QFont fixedFont();

/// Runs `restyle` now, and again whenever the scheme changes, for as long as `widget` lives.
void onThemeChange(QWidget* widget, std::function<void()> restyle);

} // namespace busbar::ui
