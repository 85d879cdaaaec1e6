#pragma once

#include <QWidget>

class QAbstractButton;
class QLineEdit;

namespace busbar::ui {

/// Puts text on the clipboard, and shows a tick on the button for a moment.
void copyWithFeedback(const QString& text, QAbstractButton* button);

/// A read-only line of fixed-width text with a Copy button.
class CopyField : public QWidget {
    Q_OBJECT

public:
    explicit CopyField(const QString& name, QWidget* parent = nullptr);

    /// `secret` is a part of the text that is shown as dots, and copied as it is.
    void setText(const QString& text, const QString& secret = {});

private:
    QLineEdit* m_line;
    QAbstractButton* m_copy;
    QString m_text;
};

} // namespace busbar::ui
