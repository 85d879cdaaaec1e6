#include "ui/widgets/form_dialog.h"

#include "ui/widgets/helpers.h"

#include <QDialogButtonBox>
#include <QPushButton>

namespace busbar::ui {

FormDialog::FormDialog(const QString& title, const QString& acceptLabel, QWidget* parent)
    : QDialog(parent), m_layout(new QVBoxLayout(this))
{
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_accept = buttons->addButton(acceptLabel, QDialogButtonBox::AcceptRole);
    m_accept->setObjectName("accept");
    m_layout->setSpacing(8);
    m_layout->addStrut(fontMetrics().averageCharWidth() * 66);
    m_layout->addWidget(buttons);
    m_accept->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void FormDialog::addContent(QWidget* widget, int stretch)
{
    m_layout->insertWidget(m_layout->count() - 1, widget, stretch);
    if (!focusWidget() && widget->focusPolicy() != Qt::NoFocus) {
        widget->setFocus();
    }
}

void FormDialog::addSentence(const QString& text)
{
    QLabel* sentence = plainLabel(text, State::Muted);
    sentence->setWordWrap(true);
    addContent(sentence);
}

} // namespace busbar::ui
