#pragma once

#include "flows/listener.h"
#include "flows/run.h"

namespace busbar::flows {

/// A flow in a running broker: its definition, its key, its trigger and its runs. Times that it reports are on the wall
/// clock. A run that it does not have is an Error of the kind EntityNotFound.
class LiveFlow : public QObject {
public:
    /// It neither stores itself nor listens until it is told to.
    LiveFlow(Context& context, RunStore& store, UrlSigner signer, Flow flow);

    /// The flows that the broker has stored, with their runs taken up again and their triggers listening.
    static std::vector<std::unique_ptr<LiveFlow>> loadAll(Context& context, RunStore& store);

    const Flow& flow() const { return m_definition->flow(); }
    const UrlSigner& signer() const { return m_signer; }
    FlowInfo info() const;

    /// Stores a valid flow as the new version. Disabling it or changing its source cancels the runs under way.
    void define(Flow flow);

    void regenerateKey();
    void pollNow();
    void cancelRuns();

    /// Cancels its runs, and deletes all that is stored of it.
    void erase();

    /// For a request trigger; returns the run's id. Throws NotAllowed if it is disabled and ServerBusy if it is full.
    QString trigger(QByteArray body, QString contentType);
    void checkTriggerable() const;

    /// Returns false unless that step of that run was waiting for one. Throws if the run has no such step.
    bool takeCallback(const QString& runId, const QString& step, const Callback& callback);

    std::vector<FlowRun> runs(const RunQuery& query) const;
    FlowRun run(const QString& id);
    FlowRun cancel(const QString& id);
    FlowRun resubmit(const QString& id);
    void clearHistory();

private:
    void save() const;
    void listen();
    qint64 room() const;
    void takeMessage(const ReceivedMessage& received);
    void resume(StoredRun& stored, const Checkpoint& checkpoint);
    StoredRun& addRun(Cargo input);
    Run& activate(StoredRun& stored, std::shared_ptr<Definition> definition, Cargo cargo);
    StoredRun& storedRun(const QString& id);
    void noteRoom();

    Context& m_context;
    UrlSigner m_signer;
    std::shared_ptr<Definition> m_definition;
    History m_history;
    std::map<QString, Run*> m_active;
    std::unique_ptr<Listener> m_listener;
    QObject m_runs; ///< Their parent, which goes before what they refer to.
};

} // namespace busbar::flows
