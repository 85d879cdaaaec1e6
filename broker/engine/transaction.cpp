#include "engine/transaction.h"

#include "engine/errors.h"

namespace busbar::engine {

void Transaction::commit()
{
    if (m_clock.now() - m_start > std::chrono::minutes(2)) {
        throw Error(ErrorKind::Timeout, "The transaction was rolled back, because it lasted more than 2 minutes.");
    }
    const std::vector<Step> steps = std::exchange(m_steps, {});
    for (const Step& step : steps) {
        step.check();
    }
    for (const Step& step : steps) {
        step.apply();
    }
}

void Transaction::perform(Transaction* transaction, const Address& entity, qint64 messages, Step step)
{
    step.check();
    if (!transaction) {
        step.apply();
        return;
    }
    constexpr qint64 maxMessages = 100;
    constexpr std::size_t maxSteps = 1000;
    if (transaction->m_topLevelEntity.value_or(entity.topic()) != entity.topic()) {
        throw spansEntities();
    }
    if (transaction->m_messages + messages > maxMessages || transaction->m_steps.size() == maxSteps) {
        throw Error(ErrorKind::QuotaExceeded,
                    QString("A transaction sends at most %1 messages and has at most %2 operations.")
                        .arg(maxMessages)
                        .arg(maxSteps));
    }
    transaction->m_topLevelEntity = entity.topic();
    transaction->m_messages += messages;
    transaction->m_steps.push_back(std::move(step));
}

} // namespace busbar::engine
