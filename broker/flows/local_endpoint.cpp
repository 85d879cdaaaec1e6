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
                m_receiver = m_engine.openReceiver(m_entity, {.name = m_clientName}, events());
            }
        } catch (const Error& error) {
            answer(error);
            return;
        }
        m_receiver->setCredit(1);
        if (!waits) {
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
        reply(resultOfCall<Time>([&] { return m_engine.renewLock(m_entity, token); }));
    }

    void settle(const QUuid& token, const Verdict& verdict, Reply<> reply) override
    {
        reply(resultOfCall<Done>([&] {
            m_engine.settle(m_entity, token, settlementFor(verdict));
            return Done();
        }));
    }

    void send(const Message& message, Reply<qint64> reply) override
    {
        reply(resultOfCall<qint64>(
            [&] { return m_engine.send(m_entity, {encode(message)}, nullptr, {}, m_clientName).front(); }));
    }

private:
    engine::ReceiverEvents events()
    {
        return {.delivered =
                    [this](const engine::Delivery& delivery) {
                        answer(resultOfCall<Messages>([&] { return Messages{delivery.decoded()}; }));
                    },
                .closed =
                    [this](const Error& error) {
                        m_receiver.reset();
                        answer(error);
                    },
                .drained = [this] { answer(Messages()); }};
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
};

} // namespace

std::unique_ptr<Endpoint> openLocalEndpoint(Context& context, const Address& entity, const QString& flow)
{
    return std::make_unique<LocalEndpoint>(context.engine, entity, flow);
}

} // namespace busbar::flows
