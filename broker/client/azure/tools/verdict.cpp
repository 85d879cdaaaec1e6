#include "client/azure/tools/verdict.h"

#include "model/action_terms.h"

namespace busbar::client::azure {

Judge::Judge(Address source, const MessageAction& action)
    : m_source(std::move(source)), m_kind(action.kind), m_edit(action)
{
}

Verdict Judge::judge(const ReceivedMessage& received, std::optional<Lock> lock) const
{
    Verdict verdict{
        {received.stamp.sequenceNumber, received.message}, shownState(received.stamp.state, false), std::move(lock)};
    try {
        foresee(received, verdict.preview);
    } catch (const Error& error) {
        verdict.preview.problem = error.message();
    }
    return verdict;
}

void Judge::foresee(const ReceivedMessage& received, ActionPreview& preview) const
{
    const bool isScheduled = received.stamp.state == MessageState::Scheduled;
    if (m_kind == ActionKind::CancelSchedule && !isScheduled) {
        throw Error(ErrorKind::NotAllowed, "It is not scheduled.");
    }
    if (m_kind == ActionKind::DeadLetter) {
        if (isScheduled) {
            throw Error(ErrorKind::NotAllowed, "It is scheduled, and a remote namespace can only cancel that.");
        }
        preview.reaches = {m_source.deadLetters()};
    }
    if (relocates(m_kind)) {
        preview.after = m_edit.applyTo(received);
        if (!isScheduled) {
            preview.after->scheduledEnqueueTime.reset();
        }
        preview.reaches = m_destination->admit(*preview.after);
    }
}

void Tally::count(const Verdict& verdict)
{
    if (verdict.keeps()) {
        m_report.keep(verdict.preview.sequenceNumber, verdict.preview.problem);
        return;
    }
    ++m_report.done[verdict.state];
    for (const Address& address : verdict.preview.reaches) {
        const auto [place, isNew] = m_arrivalPlaces.try_emplace(address.path(), m_report.arrivals.size());
        if (isNew) {
            m_report.arrivals.push_back({address});
        }
        ++m_report.arrivals[place->second].count;
    }
}

void Tally::addPreview(ActionPreview preview)
{
    if (m_report.previews.size() < maxActionPreviews) {
        preview.before.body = {};
        if (preview.after) {
            preview.after->body = {};
        }
        m_report.previews.push_back(std::move(preview));
    }
}

} // namespace busbar::client::azure
