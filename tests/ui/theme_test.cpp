#include "support/registry.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QPalette>
#include <QTest>

#include <cmath>

namespace busbar::test {
namespace {

/// As WCAG 2 defines it.
double contrastOf(const QColor& one, const QColor& other)
{
    const auto luminance = [](const QColor& color) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF());
    };
    const double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    return std::max(ratio, 1 / ratio);
}

} // namespace

class ThemeTest : public QObject {
    Q_OBJECT

private slots:
    void everyTextColourIsReadable()
    {
        for (const ui::Scheme scheme : {ui::Scheme::Dark, ui::Scheme::Light}) {
            ui::applyScheme(scheme);
            const QPalette palette = QApplication::palette();
            const QColor base = palette.base().color();
            QList<std::pair<QColor, QColor>> pairs{{palette.highlightedText().color(), palette.highlight().color()},
                                                   {palette.placeholderText().color(), base}};
            using enum ui::State;
            for (const ui::State state : {Muted, Info, Success, Warning, Error}) {
                for (const QColor& ground : {base, palette.window().color(), ui::stateBackground(state)}) {
                    pairs << std::pair(ui::stateColor(state), ground) << std::pair(palette.text().color(), ground);
                }
            }
            pairs << std::pair(ui::syntaxColor(ui::Syntax::Keyword), base)
                  << std::pair(ui::syntaxColor(ui::Syntax::Number), base);
            for (const auto& [text, ground] : pairs) {
                QVERIFY2(contrastOf(text, ground) >= 4.5, qPrintable(text.name() + " on " + ground.name()));
            }
        }
    }
};

BUSBAR_TEST(ThemeTest);

} // namespace busbar::test

#include "theme_test.moc"
