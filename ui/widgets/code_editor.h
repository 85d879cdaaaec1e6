#pragma once

#include <Qsci/qsciscintilla.h>

namespace busbar::ui {

/// QScintilla that behaves like the other fields: it follows the scheme, wraps lines, shows a placeholder, and leaves
/// Tab and Escape to the window unless a completion list is open.
class CodeEditor : public QsciScintilla {
    Q_OBJECT

public:
    explicit CodeEditor(QWidget* parent = nullptr);

    void setPlaceholderText(const QString& text);

protected:
    /// Resets every style to the scheme's plain text. It runs on each change of scheme; an override calls this
    /// first and then colours its own styles. A subclass's constructor must call its override once.
    virtual void applyTheme();

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_placeholder;
};

} // namespace busbar::ui
