#include "ui/messages/line_dialog.h"

#include "ui/widgets/helpers.h"

#include <QLineEdit>
#include <QPushButton>

namespace busbar::ui {

LineDialog::LineDialog(const QString& title, const QString& acceptLabel, const QString& fieldName, const QString& label,
                       QWidget* parent)
    : FormDialog(title, acceptLabel, parent), m_field(named(new QLineEdit, fieldName, label))
{
    addContent(plainLabel(label));
    addContent(m_field);
    acceptButton().setEnabled(false);
    connect(m_field, &QLineEdit::textChanged, this, [this] { acceptButton().setEnabled(!text().isEmpty()); });
}

QString LineDialog::text() const
{
    return m_field->text().trimmed();
}

} // namespace busbar::ui
