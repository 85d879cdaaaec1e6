#include "ui/messages/command_bar.h"

#include "ui/widgets/helpers.h"

#include <QMenu>
#include <QToolButton>

namespace busbar::ui {

CommandBar::CommandBar(QWidget* parent) : QWidget(parent), m_summary(plainLabel({}, State::Muted))
{
    m_summary->setObjectName("summary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setMinimumWidth(1);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 3, 6, 3);
    row->setSpacing(2);
    row->addWidget(m_summary, 1);
}

void CommandBar::setSummary(const QString& text)
{
    m_summary->setText(text);
    m_summary->setToolTip(plainToolTip(text));
}

void CommandBar::addButton(QAction* action)
{
    QToolButton* button = actionButton(action);
    button->setObjectName(action->objectName());
    layout()->addWidget(button);
    button->setVisible(action->isVisible());
    m_buttons.push_back(button);
    connect(action, &QAction::visibleChanged, button, [this, action, button] {
        button->setVisible(action->isVisible());
        fit();
    });
}

QMenu* CommandBar::addMoreMenu()
{
    QToolButton* button = iconButton("ellipsis", tr("More"));
    button->setObjectName("moreCommands");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    button->menu()->setToolTipsVisible(true);
    layout()->addWidget(button);
    return button->menu();
}

void CommandBar::resizeEvent(QResizeEvent*)
{
    fit();
}

void CommandBar::fit()
{
    const int room = width() - fontMetrics().averageCharWidth() * 40;
    int used = 0;
    for (QToolButton* button : m_buttons) {
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        used += button->isHidden() ? 0 : button->sizeHint().width();
    }
    for (auto last = m_buttons.rbegin(); last != m_buttons.rend() && used > room; ++last) {
        const int before = (*last)->sizeHint().width();
        (*last)->setToolButtonStyle(Qt::ToolButtonIconOnly);
        used -= (*last)->isHidden() ? 0 : before - (*last)->sizeHint().width();
    }
}

} // namespace busbar::ui
