#include "ui/shell/status_strip.h"

#include "model/connection_string.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/helpers.h"

#include <QTimer>
#include <QToolButton>

namespace busbar::ui {

StatusStrip::StatusStrip(const client::Namespace& broker, const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_catalog(catalog), m_online(named(plainLabel("●", State::Success), "online", tr("Connected"))),
      m_offline(named(plainLabel(tr("● Not connected"), State::Error), "offline", tr("Not connected"))),
      m_address(plainLabel()), m_copy(iconButton("copy", tr("Copy connection string"))),
      m_rate(plainLabel({}, State::Muted)), m_clock(plainLabel(tr("clock in step"), State::Muted)),
      m_shiftedClock(plainLabel({}, State::Warning))
{
    m_address->setObjectName("address");
    m_copy->setObjectName("copyConnectionString");
    m_copy->setText(m_copy->accessibleName());
    m_copy->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_copy->setIconSize({14, 14});
    m_copy->setEnabled(false);
    m_rate->setObjectName("rate");
    m_rate->setToolTip(tr("Messages arriving at queues and topics"));
    m_clock->setToolTip(tr("The broker's clock shows the real time"));
    m_shiftedClock->setObjectName("clockOffset");
    m_shiftedClock->setToolTip(
        tr("The broker's clock was advanced: locks, schedules and messages are that much older"));
    m_online->hide();
    m_offline->hide();
    showClock({});

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 1, 12, 1);
    row->addWidget(m_online);
    row->addWidget(m_offline);
    row->addWidget(m_address);
    row->addSpacing(8);
    row->addWidget(m_copy);
    row->addStretch();
    row->addWidget(m_rate);
    row->addSpacing(16);
    row->addWidget(m_clock);
    row->addWidget(m_shiftedClock);

    connect(m_copy, &QToolButton::clicked, this, [this] { copyWithFeedback(m_connectionString, m_copy); });
    connect(&broker, &client::Namespace::connected, this, [this] { showConnected(true); });
    connect(&broker, &client::Namespace::disconnected, this, [this] { showConnected(false); });
    connect(&broker, &client::Namespace::clockChanged, this, &StatusStrip::showClock);

    auto* ticks = new QTimer(this);
    connect(ticks, &QTimer::timeout, this, &StatusStrip::measureRate);
    ticks->start(std::chrono::seconds(1));
    m_sinceMeasured.start();
    measureRate();
}

void StatusStrip::setInfo(const client::NamespaceInfo& info)
{
    const ConnectionString connection = ConnectionString::parse(info.connectionString);
    m_connectionString = info.connectionString;
    m_address->setText(connection.host + (connection.port ? QString(":%1").arg(*connection.port) : QString()));
    m_copy->setEnabled(true);
    showClock(info.clockOffset);
}

void StatusStrip::showConnected(bool connected)
{
    m_online->setVisible(connected);
    m_offline->setVisible(!connected);
}

void StatusStrip::showClock(Duration offset)
{
    const bool shifted = offset != Duration::zero();
    m_shiftedClock->setText(tr("clock +%1").arg(formatDuration(offset)));
    m_shiftedClock->setVisible(shifted);
    m_clock->setVisible(!shifted);
}

void StatusStrip::measureRate()
{
    qint64 arrived = 0;
    for (const EntityInfo* entity : m_catalog.entities()) {
        arrived += entity->description.kind == EntityKind::Subscription ? 0 : entity->counts.arrived;
    }
    // The sum falls when an entity is deleted or the broker restarts.
    const qint64 recent = std::max<qint64>(0, arrived - m_arrived.value_or(arrived));
    const qint64 elapsed = std::max<qint64>(1, m_sinceMeasured.restart());
    m_rate->setText(tr("%1 msg/s").arg(formatCount(((recent * 1000) + (elapsed / 2)) / elapsed)));
    if (m_catalog.isLoaded()) {
        m_arrived = arrived;
    }
}

} // namespace busbar::ui
