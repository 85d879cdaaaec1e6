#include "ui/activity/trace/journey_view.h"

#include "ui/activity/trace/journey_text.h"
#include "ui/rules/editor/conversion.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QLineEdit>
#include <QShortcut>
#include <QToolButton>

namespace busbar::ui {
namespace {

bool isAboutRules(const Destination& destination)
{
    return destination.tab == Tab::Rules || destination.tab == Tab::Routing;
}

} // namespace

JourneyView::JourneyView(QWidget* parent)
    : QWidget(parent), m_name(named(headingLabel({}, 1.15), "journeyName", {})),
      m_properties(plainLabel({}, State::Muted)), m_fateIcon(new QLabel), m_fate(named(plainLabel(), "fate", {})),
      m_filter(named(new QLineEdit, "timelineFilter", tr("Filter by subscription or rule"))),
      m_open(named(textButton("arrow-right", tr("Open"), tr("Open the chosen step")), "openStep",
                   tr("Open the chosen step"))),
      m_timeline(named(new NoteList, "timeline", tr("Timeline")))
{
    for (QLabel* label : {m_name, m_properties, m_fate}) {
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setMinimumWidth(1);
    }
    m_fate->setWordWrap(true);
    m_filter->setPlaceholderText(m_filter->accessibleName());
    m_filter->setClearButtonEnabled(true);
    m_filter->setFixedWidth(fontMetrics().horizontalAdvance(m_filter->placeholderText()) + 44);
    m_timeline->setPlaceholderText(tr("No step matches the filter."));

    auto* top = new QGridLayout;
    top->setContentsMargins(12, 6, 8, 6);
    top->setVerticalSpacing(2);
    top->setColumnStretch(0, 1);
    top->addWidget(m_name, 0, 0);
    top->addWidget(m_open, 0, 1);
    top->addWidget(m_filter, 0, 2);
    top->addWidget(m_properties, 1, 0, 1, 3);
    auto* verdict = new QWidget;
    verdict->setAutoFillBackground(true);
    auto* line = new QHBoxLayout(verdict);
    line->setContentsMargins(10, 7, 8, 7);
    line->addWidget(m_fateIcon);
    line->addWidget(m_fate, 1);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addLayout(top);
    layout->addWidget(verdict);
    layout->addWidget(m_timeline, 1);
    setFocusProxy(m_timeline);

    connect(m_filter, &QLineEdit::textChanged, this, [this] {
        m_timeline->setCurrentRow(-1);
        showTimeline();
    });
    connect(m_open, &QToolButton::clicked, this, &JourneyView::openChosen);
    connect(m_timeline, &NoteList::doubleClicked, this, &JourneyView::openChosen);
    new QShortcut(Qt::Key_Return, m_timeline, this, &JourneyView::openChosen, Qt::WidgetShortcut);
    const auto offer = [this] {
        const std::optional<Destination> destination = chosenDestination();
        m_open->setEnabled(destination.has_value());
        m_open->setText(destination && isAboutRules(*destination) ? tr("Try on the rules") : tr("Open"));
    };
    connect(m_timeline, &NoteList::currentRowChanged, this, offer);
    offer();
    onThemeChange(m_fateIcon, [this] { showFate(); });
}

void JourneyView::setJourney(const Journey& journey)
{
    if (std::exchange(m_journey, journey).id != journey.id) {
        m_timeline->setCurrentRow(-1);
        m_timeline->scrollToTop();
        m_filter->clear();
    }
    Message rest = journey.message.value_or(Message());
    rest.messageId.reset();
    m_name->setText(nameOf(journey).left(200));
    m_properties->setText(journey.message ? messageSummary(rest).left(1000) : QString());
    m_properties->setToolTip(plainToolTip(m_properties->text()));
    showFate();
    showTimeline();
}

void JourneyView::showFate()
{
    const Fate fate = fateOf(m_journey);
    m_fate->setText(fate.sentence);
    m_fateIcon->setPixmap(stateIcon(fate.state).pixmap(16));
    QPalette tinted;
    tinted.setColor(QPalette::Window, stateBackground(fate.state));
    m_fate->parentWidget()->setPalette(tinted);
}

void JourneyView::showTimeline()
{
    Timeline timeline(m_journey, m_filter->text());
    m_destinations = std::move(timeline.destinations);
    m_timeline->setNotes(std::move(timeline.notes));
}

std::optional<Destination> JourneyView::chosenDestination() const
{
    const int row = m_timeline->currentRow();
    return row >= 0 && row < std::ssize(m_destinations) ? m_destinations[row] : std::nullopt;
}

void JourneyView::openChosen()
{
    const std::optional<Destination> destination = chosenDestination();
    if (destination && isAboutRules(*destination) && m_journey.message) {
        emit trialRequested(*destination, *m_journey.message);
    } else if (destination) {
        emit goToRequested(*destination);
    }
}

} // namespace busbar::ui
