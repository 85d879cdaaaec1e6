#include "ui/flows/notifier.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QApplication>
#include <QSystemTrayIcon>

namespace busbar::ui {

Notifier::Notifier(QWidget* parent) : QObject(parent), m_widget(parent)
{
    m_quiet.setSingleShot(true);
    m_quiet.setInterval(std::chrono::seconds(3));
    connect(&m_quiet, &QTimer::timeout, this, &Notifier::showLatest);
}

void Notifier::notify(const FlowNotification& notification)
{
    m_latest = notification;
    ++m_waiting;
    if (!m_quiet.isActive()) {
        showLatest();
    }
}

void Notifier::showLatest()
{
    if (m_waiting == 0) {
        return;
    }
    constexpr qsizetype longest = 240;
    QString text = m_latest.text.simplified();
    if (text.size() > longest) {
        text = text.left(longest) + "…";
    }
    if (const qint64 others = std::exchange(m_waiting, 0) - 1; others > 0) {
        text += tr(" (and %1 more)").arg(formatCount(others));
    }
    m_shownFlow = m_latest.flow;
    m_quiet.start();
    emit shown(m_shownFlow + ": " + text);

    if (!QSystemTrayIcon::isSystemTrayAvailable()) {
        QApplication::alert(m_widget->window());
        return;
    }
    if (!m_tray) {
        m_tray = new QSystemTrayIcon(applicationIcon(), this);
        m_tray->setToolTip("Busbar");
        m_tray->show();
        connect(m_tray, &QSystemTrayIcon::messageClicked, this, [this] { emit clicked(m_shownFlow); });
    }
    // Some desktops read a notification as markup, and others would show its escapes.
    m_tray->showMessage(m_shownFlow, text.replace('<', u'‹').replace('>', u'›').replace('&', u'＆'));
}

} // namespace busbar::ui
