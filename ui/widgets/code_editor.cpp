#include "ui/widgets/code_editor.h"

#include "ui/theme/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>

#include <cmath>

namespace busbar::ui {
namespace {

constexpr int textInset = 6;

} // namespace

CodeEditor::CodeEditor(QWidget* parent) : QsciScintilla(parent)
{
    setUtf8(true);
    setEolMode(EolUnix);
    setWrapMode(WrapWord);
    setTabWidth(4);
    setMarginWidth(1, 0);
    setExtraAscent(1);
    setExtraDescent(1);
    SendScintilla(SCI_SETMARGINLEFT, 0UL, long{textInset});
    // QScintilla leaves its scroll bar alone when a line wraps further. A new scroll width makes it look again.
    connect(this, &QsciScintilla::textChanged, this, [this] {
        if (wrapMode() != WrapNone) {
            setScrollWidth(scrollWidth() == 1 ? 2 : 1);
        }
    });
    onThemeChange(this, [this] { applyTheme(); });
}

void CodeEditor::setPlaceholderText(const QString& text)
{
    m_placeholder = text;
    viewport()->update();
}

void CodeEditor::applyTheme()
{
    const QPalette palette = QApplication::palette();
    const QColor paper = palette.base().color();
    const QFont font = fixedFont();
    SendScintilla(SCI_STYLESETFONT, STYLE_DEFAULT, font.family().toUtf8().constData());
    SendScintilla(SCI_STYLESETSIZEFRACTIONAL, STYLE_DEFAULT,
                  std::lround(font.pointSizeF() * int{SC_FONT_SIZE_MULTIPLIER}));
    SendScintilla(SCI_STYLESETFORE, STYLE_DEFAULT, palette.text().color());
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, paper);
    SendScintilla(SCI_STYLECLEARALL);
    setCaretForegroundColor(palette.text().color());
    setSelectionBackgroundColor(blend(paper, palette.highlight().color(), 0.3F));
    resetSelectionForegroundColor();
    setMarginsBackgroundColor(paper);
    setMarginsForegroundColor(stateColor(State::Muted));
}

bool CodeEditor::event(QEvent* event)
{
    // QScintilla would claim keys such as Escape before the window's shortcuts see them.
    if (event->type() == QEvent::ShortcutOverride && !isListActive()) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key == Qt::Key_Escape || key == Qt::Key_Tab || key == Qt::Key_Backtab) {
            return false;
        }
    }
    return QsciScintilla::event(event);
}

void CodeEditor::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (!isListActive() && (key == Qt::Key_Tab || key == Qt::Key_Backtab)) {
        QWidget::focusNextPrevChild(key == Qt::Key_Tab); // NOLINT(bugprone-parent-virtual-call): QScintilla's refuses.
    } else if (!isListActive() && key == Qt::Key_Escape) {
        event->ignore();
    } else {
        QsciScintilla::keyPressEvent(event);
    }
}

void CodeEditor::paintEvent(QPaintEvent* event)
{
    QsciScintilla::paintEvent(event);
    if (length() == 0) {
        QPainter painter(viewport());
        painter.setFont(fixedFont());
        painter.setPen(QApplication::palette().placeholderText().color());
        painter.drawText(viewport()->rect().adjusted(textInset + marginWidth(0), 1, 0, 0), Qt::TextWordWrap,
                         m_placeholder);
    }
}

} // namespace busbar::ui
