#include "ui/widgets/copy_field.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QPushButton>
#include <QTimer>

namespace busbar::ui {

void copyWithFeedback(const QString& text, QAbstractButton* button)
{
    QApplication::clipboard()->setText(text);
    button->setIcon(icon("check", State::Success));
    QTimer::singleShot(std::chrono::milliseconds(1500), button, [button] { button->setIcon(icon("copy")); });
}

CopyField::CopyField(const QString& name, QWidget* parent) : QWidget(parent), m_line(new QLineEdit)
{
    auto* copy = named(new QPushButton(icon("copy"), tr("Copy")), "copy", tr("Copy: %1").arg(name));
    copy->setAutoDefault(false);
    m_copy = copy;
    m_line->setAccessibleName(name);
    m_line->setReadOnly(true);
    m_line->setFont(fixedFont());

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_line);
    layout->addWidget(m_copy);
    connect(m_copy, &QAbstractButton::clicked, this, [this] { copyWithFeedback(m_text, m_copy); });
    setText({});
}

void CopyField::setText(const QString& text, const QString& secret)
{
    m_text = text;
    m_line->setText(secret.isEmpty() ? text : QString(text).replace(secret, "••••••••"));
    m_line->setCursorPosition(0);
    m_copy->setEnabled(!text.isEmpty());
}

} // namespace busbar::ui
