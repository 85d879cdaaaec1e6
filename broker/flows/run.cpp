#include "flows/run.h"

namespace busbar::flows {
namespace {

/// Azure takes 4,096 characters.
constexpr qsizetype longestFailureText = 2000;

bool isUnderWay(const StepRecord& step)
{
    return step.startedAt && !step.endedAt;
}

} // namespace

Run::Run(std::shared_ptr<Definition> definition, const UrlSigner& signer, History& history, StoredRun& stored,
         Cargo cargo, Events events, QObject* parent)
    : QObject(parent), m_definition(std::move(definition)), m_signer(signer), m_history(history), m_stored(stored),
      m_cargo(std::move(cargo)), m_savedContent(m_cargo.content), m_events(std::move(events)),
      m_lateAbandon(m_definition->context().clock(), [this] { settleAs({RunSettlement::Abandoned}); })
{
    if (stored.hasMessageToSettle) {
        m_held = new HeldMessage(m_definition->context().clock(), record().message->isRemote, m_events.loosened);
        m_held->setParent(this);
    }
}

void Run::proceed()
{
    const std::vector<StepRecord>& steps = record().steps;
    const auto current = steps.front().startedAt ? std::ranges::find_if(steps, isUnderWay) : steps.begin();
    m_index = static_cast<std::size_t>(current - steps.begin());
    if (current == steps.end()) {
        settle();
    } else {
        beginStep();
    }
}

bool Run::isLooseFrom(const ReceivedMessage& received) const
{
    return isLoose() && record().message->sequenceNumber == received.stamp.sequenceNumber &&
           record().message->messageId == received.message.messageId.value_or(QString());
}

void Run::attach(std::shared_ptr<Endpoint> endpoint, const MessageLock& lock)
{
    m_held->attach(std::move(endpoint), lock);
}

bool Run::takeCallback(const QString& step, const Callback& callback)
{
    return m_step && m_definition->stepAt(m_index).name.compare(step, Qt::CaseInsensitive) == 0 &&
           m_step->takeCallback(callback);
}

void Run::cancel()
{
    if (m_step) {
        m_step->cancel();
        delete std::exchange(m_step, nullptr);
    }
    for (StepRecord& step : record().steps) {
        if (isUnderWay(step)) {
            step.status = RunStatus::Cancelled;
            step.endedAt = now();
        }
    }
    if (m_held) {
        record().settlement = m_held->abandon() ? RunSettlement::Abandoned : RunSettlement::LockLost;
        delete std::exchange(m_held, nullptr);
    }
    finish(RunStatus::Cancelled);
}

void Run::beginStep()
{
    const FlowStep& settings = m_definition->stepAt(m_index);
    StepRecord& step = record().steps.at(m_index);
    if (!step.startedAt) {
        step.status = RunStatus::Running;
        step.startedAt = now();
    }
    if (!m_cargo.content.isSharedWith(m_savedContent)) {
        m_savedContent = m_cargo.content;
        m_history.store().saveContent(record().id, m_savedContent);
    }
    m_history.store().saveCheckpoint(record().id, m_definition->flow(), m_cargo);
    saveProgress();
    if (settings.kind == StepKind::Complete) {
        completeMessage();
        return;
    }
    if (m_held) {
        m_held->setRenewing(m_definition->flow().trigger.renewLock && settings.kind != StepKind::Delay);
    }
    m_step = makeStep({.definition = *m_definition,
                       .settings = settings,
                       .runId = record().id,
                       .record = step,
                       .cargo = m_cargo,
                       .callbackUrl =
                           [this, &settings](const QUrl& origin) {
                               return m_signer.callbackUrl(origin, record().id, settings.name);
                           },
                       .isUsedByAnotherRun = [this](const QString& id) { return m_history.isReused(id, record()); },
                       .progressed = [this] { saveProgress(); },
                       .ended = [this](const StepEnd& end) { endStep(end); }})
                 .release();
    m_step->setParent(this);
    m_step->start();
}

void Run::completeMessage()
{
    if (!m_held) {
        record().steps.at(m_index).warning = "This run holds no message to complete.";
        endStep({});
        return;
    }
    m_held->settle({}, {m_held, [this](const Result<>& settled) {
                            takeSettlement(RunSettlement::Completed, settled);
                            endStep(settled.ok()
                                        ? StepEnd()
                                        : StepEnd{RunStatus::Failed, "MessageLockLost", settled.error().message()});
                        }});
}

void Run::endStep(const StepEnd& end)
{
    if (m_step) {
        std::exchange(m_step, nullptr)->deleteLater();
    }
    StepRecord& step = record().steps.at(m_index);
    step.status = end.status;
    step.endedAt = now();
    record().interchangeId = m_cargo.shell.interchangeId.left(longestFailureText);
    if (m_index == 0 && !m_cargo.content.isSharedWith(m_stored.input.content)) {
        m_history.replaceInput(m_stored, m_cargo); // A claim check's blob goes with its message.
        m_savedContent = m_cargo.content;
    }
    if (!end.reason.isEmpty()) {
        m_stored.failureReason = end.reason;
        step.error = excerptOf(m_definition->context().keys.hide(end.error).toUtf8()).left(longestFailureText);
        record().error = end.reason + ": " + step.error;
    }
    if (end.status == RunStatus::Succeeded && m_index + 1 < record().steps.size()) {
        ++m_index;
        beginStep();
    } else {
        settle();
    }
}

void Run::saveProgress()
{
    const bool isWaiting = m_step && record().steps.at(m_index).status == RunStatus::Waiting;
    record().status = isWaiting ? RunStatus::Waiting : RunStatus::Running;
    m_history.store().saveRecord(m_stored);
    m_definition->context().changed();
}

void Run::settle()
{
    const FlowStep& trigger = m_definition->flow().trigger;
    if (!m_held) {
        finish(record().error.isEmpty() ? RunStatus::Succeeded : RunStatus::Failed);
        return;
    }
    saveProgress();
    if (record().error.isEmpty()) {
        settleAs({});
    } else if (trigger.onFailure == FailureAction::DeadLetter) {
        settleAs({RunSettlement::DeadLettered, m_stored.failureReason, record().error.section(": ", 1)});
    } else if (trigger.onFailure == FailureAction::Abandon) {
        settleAs({RunSettlement::Abandoned});
    } else {
        m_held->setRenewing(true);
        m_lateAbandon.set(now() + trigger.retryInterval);
    }
}

void Run::settleAs(const Verdict& verdict)
{
    m_held->settle(verdict, {m_held, [this, wanted = verdict.outcome](const Result<>& settled) {
                                 takeSettlement(wanted, settled);
                                 if (!settled.ok()) {
                                     const QString cause =
                                         errorKindName(settled.error().kind()) + ": " + settled.error().message();
                                     record().error = (record().error + ' ' + cause).trimmed();
                                 }
                                 const bool isDealtWith = settled.ok() && wanted != RunSettlement::Abandoned;
                                 finish(isDealtWith ? RunStatus::Succeeded : RunStatus::Failed);
                             }});
}

void Run::takeSettlement(RunSettlement wanted, const Result<>& settled)
{
    std::exchange(m_held, nullptr)->deleteLater();
    record().settlement = settled.ok() ? wanted : RunSettlement::LockLost;
    m_stored.hasMessageToSettle = false;
    m_stored.isOnlyCopy = record().settlement == RunSettlement::Completed;
}

void Run::finish(RunStatus status)
{
    m_lateAbandon.cancel();
    record().status = status;
    record().endedAt = now();
    record().keepsMessage = m_stored.isOnlyCopy && status != RunStatus::Succeeded;
    if (!record().error.isEmpty() && !m_cargo.shell.isTestRun) {
        m_definition->context().logAbout(record().flow, QString("Run %1: %2").arg(record().id, record().error));
    }
    m_history.store().removeCheckpoint(record().id);
    m_history.release(m_stored);
    m_definition->context().changed();
    m_events.ended();
}

} // namespace busbar::flows
