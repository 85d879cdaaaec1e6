#include "ui/shell/status_strip.h"

#include "client/azure/remote.h"
#include "ui/activity/activity_panel.h"
#include "ui/activity/controls/test_controls.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/helpers.h"

#include <QTimer>
#include <QToolButton>

namespace busbar::ui {
namespace {

/// Empty if the clock shows the real time.
QString describeShift(const ClockState& clock)
{
    const auto offset = std::chrono::round<std::chrono::seconds>(clock.offset);
    if (clock.paused) {
        return StatusStrip::tr("clock paused");
    }
    if (offset == Duration::zero()) {
        return {};
    }
    return StatusStrip::tr("clock %1%2").arg(offset.count() > 0 ? "+" : "−", formatDuration(std::chrono::abs(offset)));
}

} // namespace

StatusStrip::StatusStrip(const Connection& connection, QWidget* parent)
    : QWidget(parent), m_catalog(connection.catalog()), m_row(new QHBoxLayout(this)),
      m_online(named(plainLabel("●", State::Success), "online", tr("Connected"))),
      m_offline(named(plainLabel(tr("● Not connected"), State::Error), "offline", tr("Not connected"))),
      m_address(
          named(plainLabel(connection.remote() ? connection.remote()->target().name() : QString()), "address", {})),
      m_copy(textButton("copy", tr("Copy connection string"), tr("For any Azure Service Bus SDK"))),
      m_faults(named(plainLabel({}, State::Warning), "activeFaults", {})),
      m_rate(named(plainLabel({}, State::Muted), "rate", {})), m_clock(plainLabel(tr("real time"), State::Muted)),
      m_shiftedClock(named(plainLabel({}, State::Warning), "clockOffset", {}))
{
    m_copy->setObjectName("copyConnectionString");
    m_copy->setIconSize({14, 14});
    m_rate->setToolTip(tr("Messages arriving at queues and topics"));
    m_clock->setToolTip(tr("The broker's clock shows the real time"));
    m_shiftedClock->setToolTip(tr("Locks, schedules and times to live follow the broker's clock, not the real time"));
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    m_shiftedClock->setFont(bold);
    m_faults->setFont(bold);
    setAutoFillBackground(true);

    m_row->setContentsMargins(12, 1, 6, 1);
    m_row->setSpacing(6);
    for (QWidget* widget :
         std::array<QWidget*, 8>{m_online, m_offline, m_address, m_copy, m_faults, m_rate, m_clock, m_shiftedClock}) {
        m_row->addWidget(widget);
        widget->setVisible(widget == m_address);
    }
    m_row->insertStretch(m_row->indexOf(m_faults) + 1);

    connect(m_copy, &QToolButton::clicked, this, [this] { copyWithFeedback(m_connectionString, m_copy); });
    connect(&connection.broker(), &client::Namespace::connected, this, [this] { showConnected(true); });
    connect(&connection.broker(), &client::Namespace::disconnected, this, [this] { showConnected(false); });
}

void StatusStrip::addControls(const ActivityPanel& panel, const TestControls& controls,
                              const QList<QAction*>& clockActions)
{
    m_row->insertSpacing(m_row->indexOf(m_faults), 12);
    for (QAction* toggle : panel.toggles()) {
        QToolButton* button = actionButton(toggle);
        button->setIconSize(m_copy->iconSize());
        m_row->insertWidget(m_row->indexOf(m_faults), button);
    }
    m_row->insertSpacing(m_row->indexOf(m_clock), 12);
    for (QAction* action : clockActions) {
        QToolButton* button = actionButton(action);
        button->setIconSize(m_copy->iconSize());
        button->setToolButtonStyle(Qt::ToolButtonIconOnly);
        m_row->addWidget(button);
    }
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // A long offset must not widen the window.
    connect(&controls, &TestControls::changed, this, [this, &controls] { showControls(controls); });
    onThemeChange(m_clock, [this, &controls] { showControls(controls); });

    auto* ticks = new QTimer(this);
    connect(ticks, &QTimer::timeout, this, &StatusStrip::measureRate);
    ticks->start(std::chrono::seconds(1));
    m_sinceMeasured.start();
    measureRate();
    m_rate->show();
}

void StatusStrip::setConnectionString(const QString& connectionString)
{
    const ConnectionString connection = ConnectionString::parse(connectionString);
    m_connectionString = connectionString;
    m_address->setText(connection.host + (connection.port ? QString(":%1").arg(*connection.port) : QString()));
    m_copy->show();
}

void StatusStrip::showConnected(bool connected)
{
    m_online->setVisible(connected);
    m_offline->setVisible(!connected);
}

void StatusStrip::showControls(const TestControls& controls)
{
    const auto faults = std::ranges::count_if(controls.faults(), std::not_fn(&Fault::isSpent));
    m_faults->setText(tr("%1 active").arg(faults));
    m_faults->setVisible(faults > 0);

    const QString shift = describeShift(controls.clock());
    m_shiftedClock->setText(shift);
    m_shiftedClock->setVisible(!shift.isEmpty());
    m_clock->setVisible(shift.isEmpty());
    QPalette tinted;
    if (!shift.isEmpty()) {
        tinted.setColor(QPalette::Window, stateBackground(State::Warning));
    }
    setPalette(tinted);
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
