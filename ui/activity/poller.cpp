#include "ui/activity/poller.h"

#include <QEvent>
#include <QWidget>

namespace busbar::ui {

Poller::Poller(QWidget* widget, std::chrono::milliseconds pause, std::function<void()> ask)
    : QObject(widget), m_widget(widget), m_ask(std::move(ask))
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(pause);
    connect(&m_pause, &QTimer::timeout, this, &Poller::restart);
    widget->installEventFilter(this);
}

void Poller::restart()
{
    ++m_round;
    m_pause.stop();
    if (m_widget->isVisible()) {
        m_ask();
    }
}

bool Poller::eventFilter(QObject*, QEvent* event)
{
    if (event->type() == QEvent::Show) {
        restart();
    }
    return false;
}

} // namespace busbar::ui
