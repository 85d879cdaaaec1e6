#pragma once

#include "engine/clock.h"
#include "model/address.h"

#include <QSet>
#include <QUuid>

namespace busbar::engine {

/// Engine calls that take effect together at commit(), or not at all if it is destroyed first.
/// It must not outlive the engine.
class Transaction {
public:
    explicit Transaction(const Clock& clock) : m_clock(clock), m_start(clock.now()) {}

    /// Throws Error, and changes nothing, if it is too old or a step can no longer be taken.
    void commit();

private:
    friend class Engine;

    struct Step {
        std::function<void()> check; ///< Throws Error.
        std::function<void()> apply; ///< Does not, once every step has passed its check.
    };

    /// Checks the step, then takes it now or, given a transaction, adds it to that.
    static void perform(Transaction* transaction, const Address& entity, qint64 messages, Step step);

    const Clock& m_clock;
    Time m_start;
    std::optional<Address> m_topLevelEntity;
    qint64 m_messages = 0;
    QSet<QUuid> m_settledLocks;
    std::vector<Step> m_steps;
};

} // namespace busbar::engine
