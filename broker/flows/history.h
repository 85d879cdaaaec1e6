#pragma once

#include "flows/run_store.h"

#include <deque>

namespace busbar::flows {

/// One flow's runs. It forgets the oldest ended ones, but never a run that is under way or keeps its message.
class History {
public:
    explicit History(RunStore& store) : m_store(store) {}

    RunStore& store() const { return m_store; }

    /// Later than every other, so that ids sort by age.
    QString newId(Time now) const;

    /// For a new run or a loaded one. The reference is good until the run has ended.
    StoredRun& add(StoredRun run);

    void replaceInput(StoredRun& run, const Cargo& input);

    /// Call it once a run has ended, or an ended one has ceased to keep its message. Older runs may go.
    void release(StoredRun& run);

    /// Whether the runs that it cannot forget leave no room for another.
    bool isFull() const;

    StoredRun* find(const QString& id);                                ///< Null if there is none.
    std::vector<const StoredRun*> select(const RunQuery& query) const; ///< Newest first.
    void countInto(FlowInfo& info) const;

    /// Whether a run of another message has that interchange id.
    bool isReused(const QString& interchangeId, const FlowRun& by) const;

    void clearEnded();

private:
    void noteForgettable(const StoredRun& run);
    void forget(const QString& id);

    RunStore& m_store;
    std::map<QString, StoredRun> m_runs;
    std::deque<QString> m_forgettable; ///< In the order they became so.
    qint64 m_bytes = 0;                ///< Of all inputs.
    qint64 m_forgettableBytes = 0;
};

} // namespace busbar::flows
