#include "client/azure/tools/action.h"

#include "client/azure/capabilities.h"
#include "client/azure/tools/sweep.h"
#include "model/action_terms.h"

namespace busbar::client::azure {
namespace {

qint64 messagesIn(const EntityCounts& counts, SubQueue subQueue)
{
    if (subQueue == SubQueue::Main) {
        return counts.active + counts.scheduled;
    }
    return subQueue == SubQueue::DeadLetter ? counts.deadLetters : counts.transferDeadLetters;
}

/// Whether it concerns one message or session, and so need not end the whole action.
bool isAboutOneMessage(const Error& error)
{
    const ErrorKind kind = error.kind();
    return kind == ErrorKind::MessageNotFound || kind == ErrorKind::MessageLockLost ||
           kind == ErrorKind::SessionLockLost || kind == ErrorKind::SessionCannotBeLocked;
}

} // namespace

Action::Action(const Services& services, const Address& source, ActionRequest request, std::optional<QPointer<Job>> job)
    : m_services(services), m_source(actionSource(source, request.action.kind)),
      m_target(actionTarget(m_source, request.action)), m_request(std::move(request)), m_job(std::move(job)),
      m_walk(services.messaging, m_source, m_request.selection, m_request.rest), m_judge(m_source, m_request.action)
{
    validateAction(m_source, m_request);
    if (m_request.action.kind == ActionKind::Activate) {
        throw Error(ErrorKind::NotImplemented, whyNotRemotely(Capability::Activate));
    }
    if (sends() && m_target.isSubscription()) {
        throw Error(ErrorKind::NotImplemented, whyNotRemotely(Capability::DirectResubmit));
    }
    if (!m_request.dryRun) {
        services.route.requireWritable();
    }
}

Task<ActionReport> Action::run()
{
    try {
        m_entity = co_await m_services.entities.one(m_source);
        co_await survey();
        for (const auto& chosen : m_chosen) {
            if (!isCancelled()) {
                co_await actOnChosen(chosen.first, chosen.second);
            }
        }
    } catch (const Error& error) {
        const qint64 done = m_request.dryRun ? 0 : m_tally.report().done.total();
        throw done == 0 ? error : error.within(QString("After the first %1").arg(done));
    }
    m_tally.report().progress.rest = m_walk.rest();
    if (m_unfinished > 0) { // Cancelled. What has been done is gone from the queue, so it can all be asked for again.
        m_tally.report().progress.rest = m_request.rest.value_or(NumberRange{0, std::numeric_limits<qint64>::max()});
    }
    m_tally.report().progress.remaining = m_tally.report().progress.rest ? remaining() : 0;
    co_return m_tally.report();
}

/// Again every minute, since a message that today's rules do not take would be lost.
Task<> Action::readDestination()
{
    if (!sends() || !m_nextReading.hasExpired()) {
        co_return;
    }
    const std::vector<EntityInfo> family = co_await m_services.entities.family(m_target.name);
    if (family.empty()) {
        throw Error(ErrorKind::EntityNotFound,
                    QString("The messaging entity '%1' could not be found.").arg(m_target.name));
    }
    const bool isResubmit = m_request.action.kind == ActionKind::ResubmitThroughTopic;
    m_judge.setDestination({family, isResubmit ? std::optional(m_source.entity()) : std::nullopt});
    m_nextReading.setRemainingTime(std::chrono::minutes(1));
}

Task<> Action::survey()
{
    co_await readDestination();
    if (sends() && !m_request.dryRun) {
        co_await m_walk.fixEnd(); // Copies may come back to this very queue.
    }
    const qint64 mostExamined = m_request.dryRun && !m_job ? 1000 : std::numeric_limits<qint64>::max();
    while (m_walk.rest() && !isCancelled() && m_tally.report().progress.examined < mostExamined) {
        co_await readDestination();
        const std::vector<ReceivedMessage> page = co_await m_walk.nextPage();
        std::vector<Verdict> needNoLock;
        for (const ReceivedMessage& received : page) {
            choose(received, needNoLock);
        }
        if (!needNoLock.empty()) {
            m_services.route.requireWritable();
            co_await carryOut(needNoLock);
        }
        m_tally.report().progress.examined += std::ssize(page);
        showProgress();
    }
}

void Action::choose(const ReceivedMessage& received, std::vector<Verdict>& needNoLock)
{
    try {
        if (!m_walk.selects(received)) {
            return;
        }
    } catch (const Error&) { // As in a search, it is not selected.
        return;
    }
    Verdict verdict = m_judge.judge(received);
    if (m_request.dryRun) {
        m_tally.addPreview(verdict.preview);
    }
    if (m_request.dryRun || verdict.keeps()) {
        m_tally.count(verdict);
    } else if (m_request.action.kind == ActionKind::Copy || verdict.state == ShownState::Scheduled) {
        needNoLock.push_back(std::move(verdict));
    } else {
        const bool hasSessions = m_entity.description.settings.requiresSession && m_source.subQueue == SubQueue::Main;
        Chosen& chosen = m_chosen[hasSessions ? received.message.sessionId : std::nullopt];
        (verdict.state == ShownState::Deferred ? chosen.deferred : chosen.active).insert(received.stamp.sequenceNumber);
        ++m_unfinished;
    }
}

Task<> Action::actOnChosen(std::optional<QString> sessionId, const Chosen& chosen)
{
    Sweep sweep(m_services.route, m_services.messaging, m_source, sessionId, chosen.active,
                m_entity.description.settings.lockDuration);
    const Result<> begun = co_await attempt(sweep.begin());
    if (!begun.ok() && isAboutOneMessage(begun.error())) {
        keepAll(chosen.active, "A receiver has locked its session.");
        keepAll(chosen.deferred, "A receiver has locked its session.");
        co_return;
    }
    begun.value();

    const Result<> swept = co_await attempt(actOnActive(sweep));
    co_await sweep.releaseHeld();
    swept.value();
    for (const qint64 number : chosen.deferred) {
        if (!isCancelled()) {
            co_await actOnDeferred(sweep, number);
        }
    }
}

Task<> Action::actOnActive(Sweep& sweep)
{
    while (!isCancelled()) {
        co_await readDestination();
        const std::vector<LockedMessage> messages = co_await sweep.next();
        if (messages.empty()) {
            keepAll(sweep.unreached(), sweep.whyUnreached());
            break;
        }
        std::vector<Verdict> verdicts;
        for (const LockedMessage& message : messages) {
            Verdict verdict = m_judge.judge(message.received, message.lock);
            if (!verdict.keeps()) {
                verdicts.push_back(std::move(verdict));
            } else {
                m_tally.count(verdict);
                sweep.hold(message);
            }
        }
        co_await carryOut(verdicts);
        m_unfinished -= std::ssize(messages);
        showProgress();
    }
}

Task<> Action::actOnDeferred(Sweep& sweep, qint64 sequenceNumber)
{
    --m_unfinished;
    const Result<LockedMessage> taken = co_await attempt(sweep.takeDeferred(sequenceNumber));
    if (!taken.ok() && isAboutOneMessage(taken.error())) {
        m_tally.report().keep(sequenceNumber, takenByAnother());
        co_return;
    }
    std::vector<Verdict> verdicts(1, m_judge.judge(taken.value().received, taken.value().lock));
    verdicts.front().state = ShownState::Deferred;
    if (!verdicts.front().keeps()) {
        co_await carryOut(verdicts);
    } else {
        m_tally.count(verdicts.front());
        co_await putBack(verdicts.front());
    }
    showProgress();
}

/// Sends the copies, if the action makes any, and then finishes with those originals whose copy was accepted.
Task<> Action::carryOut(const std::vector<Verdict>& verdicts)
{
    std::size_t accepted = verdicts.size();
    Result<> sent = Done();
    if (sends() && !verdicts.empty()) {
        std::vector<Message> copies;
        copies.reserve(verdicts.size());
        for (const Verdict& verdict : verdicts) {
            copies.push_back(*verdict.preview.after);
        }
        accepted = 0;
        sent = co_await attempt(m_services.messaging.send(m_target, copies, accepted));
    }
    std::vector<Task<>> finishing;
    finishing.reserve(verdicts.size());
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        finishing.push_back(i < accepted ? finish(verdicts[i]) : putBack(verdicts[i]));
    }
    const Result<> finished = co_await attempt(allOf(std::move(finishing)));
    sent.value();
    finished.value();
}

Task<> Action::finish(const Verdict& verdict)
{
    const MessageAction& action = m_request.action;
    Settlement settlement;
    if (action.kind == ActionKind::DeadLetter) {
        settlement = {Settlement::DeadLetter, action.reason.isEmpty() ? deadLetteredByHand.toString() : action.reason,
                      action.description};
    }
    try {
        if (verdict.lock) {
            co_await m_services.messaging.settle(*verdict.lock, settlement);
        } else if (action.kind != ActionKind::Copy) {
            co_await m_services.messaging.cancelScheduled(m_source, verdict.preview.sequenceNumber);
        }
        m_tally.count(verdict);
    } catch (const Error& error) {
        const qint64 number = verdict.preview.sequenceNumber;
        const QString doubled = "Its copy was sent, but the original may still be here.";
        if (isAboutOneMessage(error)) {
            m_tally.report().keep(number, sends() ? doubled : takenByAnother());
        } else {
            throw sends() ? error.within(QString("Message %1. %2").arg(number).arg(doubled.chopped(1))) : error;
        }
    }
}

Task<> Action::putBack(const Verdict& verdict) const
{
    if (verdict.lock) {
        const Settlement settlement{verdict.state == ShownState::Deferred ? Settlement::Defer : Settlement::Release};
        co_await m_services.messaging.settle(*verdict.lock, settlement);
    }
}

void Action::keepAll(const std::set<qint64>& sequenceNumbers, const QString& cause)
{
    for (const qint64 number : sequenceNumbers) {
        m_tally.report().keep(number, cause);
    }
    m_unfinished -= std::ssize(sequenceNumbers);
}

bool Action::sends() const
{
    return relocates(m_request.action.kind);
}

qint64 Action::remaining() const
{
    const qint64 unseen = messagesIn(m_entity.counts, m_source.subQueue) - m_tally.report().progress.examined;
    return m_unfinished + (m_walk.rest() ? std::max<qint64>(unseen, 0) : 0);
}

/// Queued, since a slot may destroy the namespace, and this coroutine with it.
void Action::showProgress() const
{
    if (Job* job = m_job.value_or(nullptr)) {
        const qint64 done = m_tally.report().progress.examined - m_unfinished;
        QTimer::singleShot(0, job, [job, done, total = done + remaining()] { emit job->progressed(done, total); });
    }
    if (!m_request.dryRun) {
        m_services.watcher.touch(m_source);
        m_services.watcher.touch(m_target);
    }
}

} // namespace busbar::client::azure
