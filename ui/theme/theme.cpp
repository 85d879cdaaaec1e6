#include "ui/theme/theme.h"

#include "ui/theme/flat_style.h"

#include <QApplication>
#include <QFontDatabase>
#include <QToolTip>
#include <QWidget>

#include <cmath>

namespace busbar::ui {
namespace {

bool isDark()
{
    return QApplication::palette().window().color().lightness() < 128;
}

QColor lightOrDark(QRgb light, QRgb dark)
{
    return isDark() ? dark : light;
}

QPalette paletteFor(bool dark)
{
    const QColor window = dark ? 0x24272d : 0xf4f5f7;
    const QColor base = dark ? 0x1b1d22 : 0xffffff;
    const QColor button = dark ? 0x31353d : 0xffffff;
    const QColor text = dark ? 0xe3e6eb : 0x1d2330;
    const QColor accent = dark ? 0x3170d6 : 0x2263d1;

    QPalette palette(button, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(window, text, 0.42F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::Disabled, QPalette::Base, window);
    palette.setColor(QPalette::Disabled, QPalette::Button, window);
    palette.setColor(QPalette::AlternateBase, blend(base, text, 0.03F));
    palette.setColor(QPalette::ToolTipBase, button);
    palette.setColor(QPalette::PlaceholderText, blend(base, text, 0.62F));
    palette.setColor(QPalette::Mid, blend(window, text, 0.15F));
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, dark ? QColor(0x74a9ff) : accent);
    return palette;
}

/// Restyling may itself change the palette, so this reacts only to a move between light and dark.
class ThemeWatcher : public QObject {
public:
    ThemeWatcher(QWidget* owner, std::function<void()> restyle) : QObject(owner), m_restyle(std::move(restyle))
    {
        owner->installEventFilter(this);
    }

    bool eventFilter(QObject*, QEvent* event) override
    {
        const bool mayHaveChanged = event->type() == QEvent::PaletteChange || event->type() == QEvent::Show;
        if (mayHaveChanged && std::exchange(m_dark, isDark()) != isDark()) {
            m_restyle();
        }
        return false;
    }

private:
    std::function<void()> m_restyle;
    bool m_dark = isDark();
};

} // namespace

void applyScheme(Scheme scheme)
{
    if (!qobject_cast<FlatStyle*>(QApplication::style())) {
        QApplication::setStyle(new FlatStyle);
    }
    if (scheme == Scheme::System) {
        QApplication::setPalette(QPalette()); // An empty palette uncovers the desktop's own.
    }
    const QPalette palette = paletteFor(scheme == Scheme::System ? isDark() : scheme == Scheme::Dark);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QColor stateColor(State state)
{
    switch (state) {
    case State::Info:
        return lightOrDark(0x1d5bc4, 0x74a9ff);
    case State::Success:
        return lightOrDark(0x17753a, 0x5cc983);
    case State::Warning:
        return lightOrDark(0x945c00, 0xe8b34b);
    case State::Error:
        return lightOrDark(0xc0262d, 0xff8585);
    case State::Muted:
        break;
    }
    return lightOrDark(0x636b7a, 0x9aa2b0);
}

QColor stateBackground(State state)
{
    // The amber that is dark enough for text makes a muddy tint.
    const QColor tint = state == State::Warning ? lightOrDark(0xffa800, 0xe8b34b) : stateColor(state);
    return blend(QApplication::palette().base().color(), tint, isDark() ? 0.16F : 0.1F);
}

QColor lineColor()
{
    return QApplication::palette().mid().color();
}

QColor syntaxColor(Syntax syntax)
{
    switch (syntax) {
    case Syntax::Keyword:
        return lightOrDark(0x7a35c2, 0xc79bff);
    case Syntax::Name:
        return stateColor(State::Info);
    case Syntax::Text:
        return stateColor(State::Success);
    case Syntax::Number:
        return lightOrDark(0xb04a00, 0xf2a268);
    case Syntax::Comment:
        break;
    }
    return stateColor(State::Muted);
}

QColor blend(const QColor& bottom, const QColor& top, float amount)
{
    return QColor::fromRgbF(std::lerp(bottom.redF(), top.redF(), amount),
                            std::lerp(bottom.greenF(), top.greenF(), amount),
                            std::lerp(bottom.blueF(), top.blueF(), amount));
}

QFont fixedFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

void onThemeChange(QWidget* widget, std::function<void()> restyle)
{
    restyle();
    new ThemeWatcher(widget, std::move(restyle));
}

} // namespace busbar::ui
