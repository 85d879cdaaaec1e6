#include "ui/widgets/empty_state.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QPushButton>

namespace busbar::ui {

EmptyState::EmptyState(QString iconName, QWidget* parent)
    : QWidget(parent), m_iconName(std::move(iconName)), m_picture(new QLabel), m_title(headingLabel({}, 1.2)),
      m_sentence(plainLabel({}, State::Muted)), m_buttons(new QHBoxLayout)
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    onThemeChange(m_picture, [this] { setIcon(m_iconName); });
    m_sentence->setWordWrap(true);
    m_sentence->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_buttons->setContentsMargins(0, 8, 0, 0);
    m_buttons->setAlignment(Qt::AlignHCenter);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(24, 12, 24, 12);
    layout->addStretch(2);
    for (QLabel* label : {m_picture, m_title, m_sentence}) {
        label->setAlignment(Qt::AlignCenter);
        label->setMinimumWidth(1); // A long name must not widen the window.
        layout->addWidget(label);
    }
    layout->addLayout(m_buttons);
    layout->addStretch(3);
}

void EmptyState::setIcon(const QString& iconName)
{
    m_iconName = iconName;
    m_picture->setPixmap(icon(iconName, State::Muted).pixmap(32));
}

void EmptyState::setText(const QString& title, const QString& sentence)
{
    m_title->setText(title);
    m_sentence->setText(sentence);
}

QPushButton* EmptyState::addButton(const QString& label)
{
    auto* button = new QPushButton(label);
    addControl(button);
    return button;
}

void EmptyState::addControl(QWidget* control)
{
    m_buttons->addWidget(control);
}

} // namespace busbar::ui
