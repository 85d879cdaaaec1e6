#pragma once

#include "engine/documents.h"
#include "flows/cargo.h"
#include "model/flow_run.h"

namespace busbar::flows {

struct StoredRun {
    QString flowId;
    FlowRun record; ///< On the broker's clock.
    Cargo input;
    bool hasMessageToSettle = false;
    bool isOnlyCopy = false; ///< No queue has its input: that was a request, or a message that it has completed.
    QString failureReason;   ///< For a dead letter.
};

/// What a run that is under way needs in order to go on after a restart.
struct Checkpoint {
    Flow flow;
    Cargo cargo;
};

/// Runs as the engine's documents. Content has documents of its own, which are written only when it changes.
class RunStore {
public:
    explicit RunStore(engine::Documents& documents) : m_documents(documents) {}

    /// Oldest first. Call it once.
    std::vector<std::pair<StoredRun, std::optional<Checkpoint>>> load();

    void saveRecord(const StoredRun& run);
    void saveInput(const StoredRun& run);
    void saveCheckpoint(const QString& runId, const Flow& flow, const Cargo& cargo);
    void saveContent(const QString& runId, const QByteArray& content); ///< Once it is no longer the input's.
    void removeCheckpoint(const QString& runId);
    void remove(const QString& runId);

private:
    engine::Documents& m_documents;
};

} // namespace busbar::flows
