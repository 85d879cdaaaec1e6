#include "ui/activity/plots_view.h"

#include "ui/activity/plot.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {

PlotsView::PlotsView(const Catalog& catalog, QWidget* parent)
    : LiveView({}, parent), m_history(new History(catalog, this)),
      m_rates(new Plot("ratePlot", tr("Messages a second"))), m_backlog(new Plot("backlogPlot", tr("Backlog")))
{
    auto* both = new QWidget;
    auto* row = tightLayout<QHBoxLayout>(both);
    row->setSpacing(1);
    row->addWidget(m_rates, 1);
    row->addWidget(m_backlog, 1);
    setContent(both);
    m_next.setSingleShot(true);
    connect(&m_next, &QTimer::timeout, this, &PlotsView::redraw);
}

void PlotsView::setEntity(const Address& entity)
{
    m_entity = entity;
    redraw();
}

void PlotsView::showEvent(QShowEvent*)
{
    redraw();
}

void PlotsView::redraw()
{
    if (!isVisible()) {
        return;
    }
    const History::Series series = m_history->of(m_entity);
    setTitle(tr("Plots of %1").arg(m_entity.name.isEmpty() ? tr("all entities") : shortName(m_entity)));
    m_rates->setLines(
        {{tr("Arriving"), State::Info, series.arrivals}, {tr("Delivered"), State::Success, series.deliveries}});
    m_backlog->setLines(
        {{tr("Waiting"), State::Info, series.waiting}, {tr("Dead letters"), State::Error, series.deadLetters}});
    m_next.start(std::chrono::seconds(1));
}

} // namespace busbar::ui
