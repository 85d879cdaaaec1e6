#include "ui/activity/live_view.h"

#include "ui/widgets/helpers.h"

namespace busbar::ui {

LiveView::LiveView(const QString& title, QWidget* parent)
    : QWidget(parent), m_tools(new QHBoxLayout), m_title(headingLabel(title))
{
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_tools->setContentsMargins(12, 1, 8, 1);
    m_tools->setSpacing(12);
    m_tools->addStrut(fontMetrics().height() + 12);
    m_tools->addWidget(m_title, 1);
    tightLayout<QVBoxLayout>(this)->addLayout(m_tools);
}

void LiveView::setEntity(const Address&) {}

void LiveView::addTool(QWidget* tool)
{
    m_tools->addWidget(tool);
}

void LiveView::setTitle(const QString& title)
{
    m_title->setText(title);
}

void LiveView::setContent(QWidget* content)
{
    layout()->addWidget(content);
    content->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

} // namespace busbar::ui
