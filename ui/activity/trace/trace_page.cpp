#include "ui/activity/trace/trace_page.h"

#include "ui/activity/events_view.h"
#include "ui/activity/poller.h"
#include "ui/activity/trace/journey_view.h"
#include "ui/activity/trace/related_tree.h"
#include "ui/theme/icons.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/search_field.h"

#include <QSplitter>
#include <QStackedWidget>

namespace busbar::ui {

TracePage::TracePage(client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : Pane(broker, catalog, parent), m_search(named(new SearchField, "traceSearch", tr("An id of the message"))),
      m_count(named(plainLabel({}, State::Muted), "traceCount", {})), m_stack(new QStackedWidget),
      m_problems(new EventsView(broker)), m_nothing(new EmptyState("route")), m_found(new QSplitter),
      m_related(new RelatedTree), m_journey(new JourneyView),
      m_poller(new Poller(this, std::chrono::seconds(1), [this] { search(); }))
{
    m_problems->showOnlyProblems();
    m_nothing->setObjectName("notTraced");
    m_found->setChildrenCollapsible(false);
    m_found->addWidget(m_related);
    m_found->addWidget(m_journey);
    m_found->setStretchFactor(1, 1);
    m_found->setSizes({300, 740});
    rememberLayout(m_found, "trace");
    m_stack->addWidget(m_problems);
    m_stack->addWidget(m_nothing);
    m_stack->addWidget(m_found);

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addLayout(makeHeader());
    layout->addWidget(separatorLine());
    layout->addWidget(m_stack, 1);
    setFocusProxy(m_search);

    connect(m_search, &SearchField::searchRequested, this, &TracePage::startSearch);
    connect(m_search, &SearchField::resultsRequested, this, [this] {
        chainTabOrder(this);
        focusNextChild();
    });
    connect(m_related, &RelatedTree::chosen, this, &TracePage::readChosenJourney);
    connect(m_problems, &LiveView::goToRequested, this, &Pane::goToRequested);
    connect(m_journey, &JourneyView::goToRequested, this, &Pane::goToRequested);
    connect(m_journey, &JourneyView::trialRequested, this, &TracePage::trialRequested);
}

QLayout* TracePage::makeHeader()
{
    m_search->setPlaceholderText(tr("MessageId, CorrelationId, InterchangeId, conversation id or workflow run id"));
    auto* picture = new QLabel;
    onThemeChange(picture, [picture] { picture->setPixmap(icon("route").pixmap(18)); });
    auto* header = new QHBoxLayout;
    header->setContentsMargins(12, 0, 8, 0);
    header->setSpacing(8);
    header->addWidget(picture);
    header->addWidget(headingLabel(tr("Trace"), 1.3));
    header->addSpacing(8);
    header->addWidget(m_search, 1);
    header->addWidget(m_count);
    header->addStrut(fontMetrics().height() + 24);
    return header;
}

void TracePage::reveal(const QString& item)
{
    if (item.isEmpty()) {
        m_search->selectAll();
    } else {
        m_search->setText(item);
        m_search->setFocus();
        m_stack->setCurrentWidget(m_nothing); // The last search's journey would pass for this one's.
        m_nothing->setText(tr("Looking…"), {});
        startSearch();
    }
}

void TracePage::startSearch()
{
    m_sought = m_search->text().trimmed();
    m_related->setJourneys({});
    m_count->clear();
    if (m_sought.isEmpty()) {
        m_stack->setCurrentWidget(m_problems);
    }
    m_poller->restart();
}

void TracePage::search()
{
    if (!m_sought.isEmpty()) {
        broker().diagnostics()->findJourneys(
            m_sought, m_poller->reply<TraceResult>(std::bind_front(&TracePage::showResult, this)));
    }
}

void TracePage::showResult(const Result<TraceResult>& result)
{
    if (!result.ok()) {
        m_nothing->setText(tr("The trace cannot be read"), result.error().message());
        m_stack->setCurrentWidget(m_nothing);
        return;
    }
    const TraceResult& found = result.value();
    m_related->setJourneys(found.journeys);
    m_related->setVisible(found.journeys.size() > 1);
    const QString count = countOf(std::ssize(found.journeys), "message");
    m_count->setText(found.more ? tr("the first %1").arg(count) : count);
    if (found.journeys.empty()) {
        const QString reach =
            found.since ? tr("An id must match in full. The trace reaches back to %1; a later message never got here.")
                              .arg(formatRoughTime(*found.since))
                        : tr("Nothing has been sent since the broker started.");
        m_nothing->setText(tr("No message with this id"),
                           reach + '\n' + tr("Clients and HTTP, below, show who is connected and what was refused."));
        m_stack->setCurrentWidget(m_nothing);
    } else {
        readChosenJourney();
    }
}

void TracePage::readChosenJourney()
{
    const QString id = m_related->chosenId();
    broker().diagnostics()->journey(
        id,
        {this, [this, id](const Result<Journey>& journey) {
             if (journey.ok() && id == m_related->chosenId()) { // The next search tells of any failure.
                 m_journey->setJourney(journey.value());
                 m_stack->setCurrentWidget(m_found);
                 if (m_search->text() == id && !m_search->isModified()) { // The trace's own ids mean nothing to a user.
                     m_search->setText(journey.value().message.value_or(Message()).messageId.value_or(id));
                 }
             }
         }});
}

} // namespace busbar::ui
