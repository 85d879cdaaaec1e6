#include "flows/endpoint.h"

namespace busbar::flows {
namespace {

template <typename T>
Result<T> resultOfCall(const std::function<T()>& call)
{
    try {
        return call();
    } catch (const Error& error) {
        return error;
    }
}

engine::Settlement settlementFor(const Verdict& verdict)
{
    using enum engine::Settlement::Outcome;
    if (verdict.outcome != RunSettlement::DeadLettered) {
        return {verdict.outcome == RunSettlement::Completed ? Complete : Abandon};
    }
    return {DeadLetter,
            {{deadLetterReasonProperty.toString(), verdict.reason},
             {deadLetterDescriptionProperty.toString(), verdict.description}}};
}

class LocalEndpoint : public Endpoint {
public:
    LocalEndpoint(engine::Engine& engine, Address entity, const QString& flow)
        : m_engine(engine), m_entity(std::move(entity)), m_clientName("flow " + flow)
    {
    }

    void receive(int, bool waits, Reply<Messages> reply) override
    {
        m_reply.emplace(std::move(reply));
        try {
            if (!m_receiver) {
                open(waits);
            }
        } catch (const Error& error) {
            answer(error);
            return;
        }
        m_receiver->setCredit(1);
        if (!waits || m_usesSessions) {
            m_receiver->drain();
        }
    }

    void stopReceiving() override
    {
        m_receiver.reset();
        m_reply.reset();
    }

    void renewLock(const QUuid& token, Reply<Time> reply) override
    {
        const auto session = m_sessions.find(token);
        const Result<Time> until = resultOfCall<Time>([&] {
            if (session == m_sessions.end()) {
                return m_engine.renewLock(m_entity, token);
            }
            if (!session->second.receiver) {
                throw Error(ErrorKind::SessionLockLost, "The session's lock was lost.");
            }
            return m_engine.renewSessionLock(m_entity, session->second.id);
        });
        if (!until.ok()) {
            m_sessions.erase(token);
        }
        reply(until);
    }

    void settle(const QUuid& token, const Verdict& verdict, Reply<> reply) override
    {
        const Result<> settled = resultOfCall<Done>([&] {
            m_engine.settle(m_entity, token, settlementFor(verdict));
            return Done();
        });
        m_sessions.erase(token);
        reply(settled);
    }

    void send(const Message& message, Reply<qint64> reply) override
    {
        reply(resultOfCall<qint64>(
            [&] { return m_engine.send(m_entity, {encode(message)}, nullptr, {}, m_clientName).front(); }));
    }

private:
    /// A session stays locked while its one message is, so that its messages run in order.
    struct HeldSession {
        QString id;
        std::unique_ptr<engine::Receiver> receiver; ///< Null once the lock is lost.
    };

    void open(bool waits)
    {
        const EntityDescription* entity = m_engine.find(m_entity.entity());
        m_usesSessions = entity && entity->settings.requiresSession && m_entity.subQueue == SubQueue::Main;
        engine::ReceiverOptions options{.name = m_clientName};
        if (m_usesSessions) {
            options.session = engine::ReceiverOptions::Session::NextAvailable;
            options.sessionWait = std::chrono::seconds(waits ? 60 : 1);
        }
        const auto heldToken = std::make_shared<std::optional<QUuid>>(); // Once this receiver is a HeldSession's.
        m_receiver = m_engine.openReceiver(
            m_entity, options,
            {.delivered = [this, heldToken](const engine::Delivery& delivery) { take(delivery, *heldToken); },
             .closed =
                 [this, heldToken](const Error& error) {
                     if (*heldToken) {
                         m_sessions.at(**heldToken).receiver.reset();
                         return;
                     }
                     m_receiver.reset();
                     answer(error.kind() == ErrorKind::Timeout ? Result(Messages()) : error);
                 },
             .drained =
                 [this, heldToken] {
                     if (!*heldToken) {
                         if (m_usesSessions) {
                             m_receiver.reset();
                         }
                         answer(Messages());
                     }
                 }});
    }

    void take(const engine::Delivery& delivery, std::optional<QUuid>& heldToken)
    {
        answer(resultOfCall<Messages>([&] {
            Messages messages{delivery.decoded()};
            if (m_usesSessions) {
                heldToken = delivery.stamp.lock->token;
                m_sessions[*heldToken] = {messages[0].message.sessionId.value_or(QString()), std::move(m_receiver)};
            }
            return messages;
        }));
    }

    void answer(const Result<Messages>& result)
    {
        if (const auto reply = std::exchange(m_reply, std::nullopt)) {
            (*reply)(result);
        }
    }

    engine::Engine& m_engine;
    Address m_entity;
    QString m_clientName;
    std::optional<Reply<Messages>> m_reply;
    std::unique_ptr<engine::Receiver> m_receiver;
    bool m_usesSessions = false;
    std::map<QUuid, HeldSession> m_sessions; ///< By lock token.
};

} // namespace

std::unique_ptr<Endpoint> openLocalEndpoint(Context& context, const Address& entity, const QString& flow)
{
    return std::make_unique<LocalEndpoint>(context.engine, entity, flow);
}

} // namespace busbar::flows
