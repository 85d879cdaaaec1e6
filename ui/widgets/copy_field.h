#pragma once

#include <QWidget>

class QAbstractButton;
class QPlainTextEdit;

namespace busbar::ui {

/// Puts text on the clipboard, and shows a tick on the button for a moment.
void copyWithFeedback(const QString& text, QAbstractButton* button);

/// Read-only fixed-width text with a Copy button.
class CopyField : public QWidget {
    Q_OBJECT

public:
    explicit CopyField(const QString& name, int lines = 1, QWidget* parent = nullptr);

    /// `secret` is a part of the text that is shown as dots, and copied as it is.
    void setText(const QString& text, const QString& secret = {});

private:
    QPlainTextEdit* m_view;
    QAbstractButton* m_copy;
    QString m_text;
};

} // namespace busbar::ui
