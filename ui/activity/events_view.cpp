#include "ui/activity/events_view.h"

#include "ui/activity/poller.h"
#include "ui/activity/trace/journey_text.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QToolButton>

namespace busbar::ui {
namespace {

constexpr int mostEventsShown = 1000;

std::vector<TextTable::Cell> eventCells(const TraceEvent& event)
{
    return {{formatTime(event.at), State::Muted},
            {event.messageId},
            {placeOf(event)},
            {event.summary(), {}, markOf(event.kind).icon()}};
}

} // namespace

EventsView::EventsView(client::Namespace& broker, QWidget* parent)
    : LiveView(tr("Activity"), parent), m_diagnostics(*broker.diagnostics()),
      m_table(new RowTable<TraceEvent>("events", tr("Activity"),
                                       {{tr("Time"), 13}, {tr("Message id"), 22}, {tr("Entity"), 32}, {tr("Event")}},
                                       eventCells)),
      m_onlyEntity(named(new QCheckBox(tr("Only this entity")), "onlyEntity", {})),
      m_onlyProblems(named(new QCheckBox(tr("Only problems")), "onlyProblems", {})),
      m_frozen(named(new QCheckBox(tr("Freeze")), "freezeEvents", {})),
      m_poller(new Poller(this, std::chrono::milliseconds(500), [this] { ask(); }))
{
    QToolButton* clear = iconButton("eraser", tr("Clear the list; the trace keeps its events"));
    clear->setObjectName("clearEvents");
    m_onlyEntity->hide();
    for (QWidget* tool : std::array<QWidget*, 4>{m_onlyEntity, m_onlyProblems, m_frozen, clear}) {
        addTool(tool);
    }
    setContent(m_table);
    startOver();

    connect(&broker, &client::Namespace::connected, this, &EventsView::startOver); // A new run numbers afresh.
    connect(clear, &QToolButton::clicked, this, [this] { m_table->clear(); });
    connect(m_onlyEntity, &QCheckBox::toggled, this, &EventsView::startOver);
    connect(m_onlyProblems, &QCheckBox::toggled, this, &EventsView::startOver);
    connect(m_frozen, &QCheckBox::toggled, m_poller, &Poller::restart);
    connect(m_table, &QTableView::activated, this, [this](const QModelIndex& index) {
        emit goToRequested(Destination::trace(m_table->rows().at(index.row()).journeyId));
    });
}

void EventsView::setEntity(const Address& entity)
{
    m_onlyEntity->setVisible(!entity.name.isEmpty());
    if (std::exchange(m_entity, entity) != entity && m_onlyEntity->isChecked()) {
        startOver();
    }
}

void EventsView::showOnlyProblems()
{
    setTitle(tr("Recent problems"));
    m_table->setObjectName("problems");
    m_onlyProblems->setChecked(true);
    m_onlyProblems->hide();
}

void EventsView::startOver()
{
    m_table->clear();
    m_table->setPlaceholderText(
        m_onlyProblems->isChecked()
            ? tr("Messages that are refused, dropped, abandoned, expired or dead-lettered appear here.")
            : tr("What happens to each message appears here. Open a row for that message's whole journey."));
    m_frozen->setChecked(false);
    m_newest = 0;
    m_poller->restart();
}

void EventsView::ask()
{
    if (m_frozen->isChecked()) {
        return;
    }
    client::ActivityRequest query{.after = m_newest, .onlyProblems = m_onlyProblems->isChecked()};
    if (m_onlyEntity->isChecked() && !m_entity.name.isEmpty()) {
        query.entity = m_entity;
    }
    m_diagnostics.activity(
        query, m_poller->reply<std::vector<TraceEvent>>([this](const Result<std::vector<TraceEvent>>& result) {
            if (result.ok() && !result.value().empty()) { // The window reports a lost broker.
                m_newest = result.value().back().number;
                m_table->addNewest(result.value(), mostEventsShown);
            }
        }));
}

} // namespace busbar::ui
