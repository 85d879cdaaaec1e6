#include "ui/widgets/copy_field.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTimer>

namespace busbar::ui {

void copyWithFeedback(const QString& text, QAbstractButton* button)
{
    QApplication::clipboard()->setText(text);
    button->setIcon(icon("check", State::Success));
    QTimer::singleShot(std::chrono::milliseconds(1500), button, [button] { button->setIcon(icon("copy")); });
}

CopyField::CopyField(const QString& name, int lines, QWidget* parent) : QWidget(parent), m_view(new QPlainTextEdit)
{
    auto* copy = named(new QPushButton(icon("copy"), tr("Copy")), "copy", tr("Copy: %1").arg(name));
    copy->setAutoDefault(false);
    m_copy = copy;
    m_view->setAccessibleName(name);
    m_view->setReadOnly(true);
    m_view->setFont(fixedFont());
    m_view->setTabChangesFocus(true);
    m_view->setWordWrapMode(QTextOption::WrapAnywhere);
    m_view->setFixedHeight((lines * m_view->fontMetrics().lineSpacing()) + 13);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_view);
    layout->addWidget(m_copy, 0, Qt::AlignTop);
    connect(m_copy, &QAbstractButton::clicked, this, [this] { copyWithFeedback(m_text, m_copy); });
    setText({});
}

void CopyField::setText(const QString& text, const QString& secret)
{
    m_text = text;
    m_view->setPlainText(secret.isEmpty() ? text : QString(text).replace(secret, "••••••••"));
    m_copy->setEnabled(!text.isEmpty());
}

} // namespace busbar::ui
