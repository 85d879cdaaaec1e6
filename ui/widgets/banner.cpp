#include "ui/widgets/banner.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QAccessible>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace busbar::ui {

Banner::Banner(QWidget* parent) : QWidget(parent), m_text(plainLabel()), m_offer(new QPushButton)
{
    setObjectName("banner");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(1); // A long word must not widen the window.
    m_offer->setObjectName("bannerOffer");
    m_offer->setAutoDefault(false);
    QToolButton* close = iconButton("x", tr("Dismiss"));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(36, 5, 6, 5);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_offer);
    layout->addWidget(close);

    m_expiry.setSingleShot(true);
    m_expiry.setInterval(std::chrono::seconds(8));
    connect(&m_expiry, &QTimer::timeout, this, &Banner::dismiss);
    connect(close, &QToolButton::clicked, this, &Banner::dismiss);
    connect(m_offer, &QPushButton::clicked, this, [this] {
        const std::function<void()> action = m_action;
        dismiss();
        action();
    });
    hide();
}

void Banner::showMessage(State state, const QString& text)
{
    constexpr qsizetype longest = 1200;
    m_state = state;
    m_text->setText(text.size() > longest ? text.left(longest) + "…" : text);
    m_offer->hide();
    m_expiry.stop();
    if (state == State::Success) {
        m_expiry.start();
    }
    setAccessibleName(m_text->text());
    show();
    update();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Banner::showError(const Error& error)
{
    showMessage(State::Error, error.message());
}

void Banner::offer(const QString& label, std::function<void()> action)
{
    m_expiry.stop();
    m_action = std::move(action);
    m_offer->setText(withoutMnemonics(label));
    m_offer->show();
}

void Banner::dismiss()
{
    m_text->clear();
    hide();
}

QString Banner::text() const
{
    return m_text->text();
}

void Banner::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(rect(), stateBackground(m_state));
    painter.fillRect(0, 0, 3, height(), stateColor(m_state));
    stateIcon(m_state).paint(&painter, 12, (height() - 16) / 2, 16, 16);
}

} // namespace busbar::ui
