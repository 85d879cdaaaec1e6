#pragma once

#include "flows/held_message.h"
#include "flows/history.h"
#include "flows/signed_url.h"
#include "flows/steps/step.h"

namespace busbar::flows {

/// A run that is under way: takes the steps in order, and then settles the message by their outcome.
/// It is stored before each step, so after a restart it takes up the step it was in.
class Run : public QObject {
public:
    struct Events {
        std::function<void()> loosened; ///< See HeldMessage.
        std::function<void()> ended;    ///< It touches nothing of its flow afterwards, and wants deleting later.
    };

    Run(std::shared_ptr<Definition> definition, const UrlSigner& signer, History& history, StoredRun& stored,
        Cargo cargo, Events events, QObject* parent);

    /// Starts it, or takes it up where its record stops. It may end at once.
    void proceed();

    bool isLoose() const { return m_held && m_held->isLoose(); }
    bool isLooseFrom(const ReceivedMessage& received) const;
    void attach(std::shared_ptr<Endpoint> endpoint, const MessageLock& lock);

    /// Returns false unless that step was waiting for one.
    bool takeCallback(const QString& step, const Callback& callback);

    /// Ends it at once, and abandons its message.
    void cancel();

private:
    FlowRun& record() const { return m_stored.record; }
    Time now() const { return m_definition->context().clock().now(); }

    void beginStep();
    void completeMessage();
    void endStep(const StepEnd& end);
    void saveProgress();

    void settle();
    void settleAs(const Verdict& verdict);
    void takeSettlement(RunSettlement wanted, const Result<>& settled);
    void finish(RunStatus status);

    std::shared_ptr<Definition> m_definition;
    const UrlSigner& m_signer;
    History& m_history;
    StoredRun& m_stored;
    Cargo m_cargo;
    QByteArray m_savedContent;
    Events m_events;
    std::size_t m_index = 0; ///< The trigger is 0.
    Step* m_step = nullptr;
    HeldMessage* m_held = nullptr; ///< While there is a message to settle.
    engine::Alarm m_lateAbandon;
};

} // namespace busbar::flows
