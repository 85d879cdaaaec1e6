#pragma once

#include "ui/widgets/form_dialog.h"

class QLineEdit;

namespace busbar::ui {

/// Asks for one line of text, which must not be empty.
class LineDialog : public FormDialog {
    Q_OBJECT

public:
    LineDialog(const QString& title, const QString& acceptLabel, const QString& fieldName, const QString& label,
               QWidget* parent);

    QLineEdit& field() const { return *m_field; }
    QString text() const; ///< Trimmed.

private:
    QLineEdit* m_field;
};

} // namespace busbar::ui
