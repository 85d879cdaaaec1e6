#include "ui/rules/trial/replay_view.h"

#include "ui/rules/editor/conversion.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/note_list.h"

#include <QToolButton>

namespace busbar::ui {
namespace {

using ChangeKind = rules::ReplayChange::Kind;

/// The likeliest to be a mistake first.
constexpr std::array changeKinds{ChangeKind::Lost, ChangeKind::DeadLettered, ChangeKind::Doubled, ChangeKind::Gained,
                                 ChangeKind::Altered};
constexpr std::size_t mostChangesOfAKind = 50;

Mark changeMark(ChangeKind kind)
{
    switch (kind) {
    case ChangeKind::Gained:
        return {"plus", State::Success, ReplayView::tr("gained")};
    case ChangeKind::Lost:
        return {"circle-minus", State::Warning, ReplayView::tr("lost")};
    case ChangeKind::Doubled:
        return {"copy", State::Warning, ReplayView::tr("doubled")};
    case ChangeKind::DeadLettered:
        return {"mail-x", State::Error, ReplayView::tr("dead-lettered")};
    case ChangeKind::Altered:
        break;
    }
    return {"pencil", State::Info, ReplayView::tr("altered")};
}

QString copiesText(rules::CopyCount count)
{
    const QString copies =
        count.delivered == 1 ? ReplayView::tr("1 copy") : ReplayView::tr("%1 copies").arg(count.delivered);
    return count.deadLettered == 0 ? copies : copies + ", " + countOf(count.deadLettered, "dead letter");
}

} // namespace

ReplayView::ReplayView(Workbench& workbench, QLayout* trailing, QWidget* parent)
    : QWidget(parent), m_workbench(workbench), m_summary(named(plainLabel(), "replaySummary", {})),
      m_toggle(textButton("history", tr("Which?"), tr("List the messages that would go differently"))),
      m_list(named(new NoteList, "replayChanges", tr("Messages that would go differently")))
{
    m_summary->setWordWrap(true);
    m_summary->setMinimumWidth(1);
    m_toggle->setObjectName("showReplay");
    m_toggle->setCheckable(true);

    auto* line = new QHBoxLayout;
    line->setContentsMargins(12, 6, 12, 6);
    line->setSpacing(6);
    line->addWidget(m_summary, 1);
    line->addWidget(m_toggle);
    line->addLayout(trailing);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(separatorLine());
    layout->addWidget(m_list);
    layout->addLayout(line);

    connect(m_toggle, &QToolButton::toggled, this, &ReplayView::showChanges);
    connect(m_list, &NoteList::chosen, this, [this](int row) {
        m_workbench.setTestMessage(testMessageOf(m_traffic->at(m_changes.at(row).record), m_workbench.savedRules()));
    });
    showChanges();
}

void ReplayView::showReview(const Review& review)
{
    if (review.traffic->empty()) {
        showNote(m_workbench.peeks() ? tr("No waiting messages to replay.") : tr("No recent messages to replay."));
        return;
    }
    // A catch-all gains what this subscription loses; that is listed, and not counted as this one's.
    m_traffic = review.traffic;
    m_changes.clear();
    QStringList counts;
    for (const ChangeKind kind : changeKinds) {
        std::size_t listed = 0;
        qint64 own = 0;
        for (const rules::ReplayChange& change : review.changes) {
            own += change.kind == kind && change.subscription == review.subscription ? 1 : 0;
            if (change.kind == kind && ++listed <= mostChangesOfAKind) {
                m_changes.push_back(change);
            }
        }
        if (own > 0) {
            counts.append(formatCount(own) + ' ' + changeMark(kind).word);
        }
    }
    m_summary->setText(
        tr("Replay of %1: %2")
            .arg(countOf(std::ssize(*m_traffic), m_workbench.peeks() ? "peeked message" : "recent message"),
                 counts.isEmpty() ? tr("no change") : counts.join(", ")));
    m_summary->setForegroundRole(QPalette::WindowText);
    showChanges();
}

void ReplayView::showNote(const QString& text)
{
    m_summary->setText(text);
    setStale();
    m_changes.clear();
    showChanges();
}

void ReplayView::setStale()
{
    m_summary->setForegroundRole(QPalette::PlaceholderText);
}

void ReplayView::showChanges()
{
    const bool open = !m_changes.empty() && m_toggle->isChecked();
    m_toggle->setVisible(!m_changes.empty());
    m_list->setVisible(open);
    std::vector<Note> notes;
    for (const rules::ReplayChange& change : open ? std::span(m_changes) : std::span<rules::ReplayChange>()) {
        const TrafficRecord& record = m_traffic->at(change.record);
        Message message = record.message;
        message.messageId.reset(); // The number says which it is.
        const QString& subscription = m_workbench.savedRules().subscriptions().at(change.subscription).name;
        notes.push_back(
            {changeMark(change.kind),
             QString("#%1  %2").arg(QString::number(record.sequenceNumber), messageSummary(message).left(200)),
             tr("%1: %2  →  %3").arg(subscription, copiesText(change.before), copiesText(change.after))});
    }
    m_list->setFixedHeight(std::min(static_cast<int>(notes.size()), 4) * (2 * fontMetrics().height() + 12));
    m_list->setNotes(std::move(notes));
}

} // namespace busbar::ui
