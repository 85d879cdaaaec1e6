#include "client/azure/remote.h"
#include "flows/endpoint.h"

namespace busbar::flows {
namespace {

constexpr Duration remoteLongWait = std::chrono::seconds(30);
constexpr Duration remoteShortWait = std::chrono::seconds(2);

class RemoteEndpoint : public Endpoint {
public:
    RemoteEndpoint(Context& context, Address entity, const QString& connectionString)
        : m_engine(context.engine), m_entity(std::move(entity)),
          m_space(client::connectRemote(client::RemoteTarget::parse(connectionString)).release())
    {
        m_space->setParent(&context.background);
        m_space->setReadOnly(false);
    }

    /// The connection lingers, to finish the settlements of cancelled runs and hand back late messages.
    ~RemoteEndpoint() override { QTimer::singleShot(2 * remoteLongWait, m_space, &QObject::deleteLater); }
    Q_DISABLE_COPY_MOVE(RemoteEndpoint)

    void receive(int count, bool waits, Reply<Messages> reply) override
    {
        // Only its refusal tells a client without the right to manage that an entity requires sessions.
        ask(count, waits, {m_space, [this, count, waits, reply](const Result<Messages>& messages) {
                               if (!messages.ok() && messages.error().kind() == ErrorKind::NotAllowed) {
                                   m_usesSessions = !m_usesSessions;
                                   ask(count, waits, reply);
                               } else {
                                   reply(messages);
                               }
                           }});
    }

    void stopReceiving() override { m_interest = std::make_shared<Done>(); }

    void renewLock(const QUuid& token, Reply<Time> reply) override
    {
        m_space->renewLock(m_entity, token, std::move(reply));
    }

    void settle(const QUuid& token, const Verdict& verdict, Reply<> reply) override
    {
        onceDurable(reply, [space = m_space, entity = m_entity, token, verdict, reply] {
            if (verdict.outcome == RunSettlement::Completed) {
                space->complete(entity, {token}, reply);
            } else if (verdict.outcome == RunSettlement::DeadLettered) {
                space->deadLetter(entity, token, verdict.reason, verdict.description, reply);
            } else {
                space->abandon(entity, token, reply);
            }
        });
    }

    void send(const Message& message, Reply<qint64> reply) override
    {
        onceDurable(reply, [space = m_space, entity = m_entity, message, reply] {
            space->send(entity, {message}, {space, [reply](const Result<>& sent) {
                                                reply(sent.ok() ? Result<qint64>(0) : sent.error());
                                            }});
        });
    }

private:
    /// Answers only while the call is wanted, and so while this lives.
    void ask(int count, bool waits, const Reply<Messages>& reply)
    {
        const auto answer = [space = m_space, entity = m_entity, interest = std::weak_ptr(m_interest),
                             reply](const Result<Messages>& messages) {
            if (!interest.expired()) {
                reply(messages);
            } else if (messages.ok()) {
                for (const ReceivedMessage& message : messages.value()) {
                    space->release(entity, {message.stamp.lock->token}, {nullptr, {}});
                }
            }
        };
        const Duration wait = waits ? remoteLongWait : remoteShortWait;
        if (m_usesSessions) {
            m_space->receiveFromSession(m_entity, std::nullopt, 1, wait, {m_space, answer});
        } else {
            m_space->receive(m_entity, count, wait, {m_space, answer});
        }
    }

    /// A message completed there must not be lost here by a crash.
    template <typename T>
    void onceDurable(const Reply<T>& reply, std::function<void()> call)
    {
        m_engine.whenDurable({m_space, [reply, call = std::move(call)](const Result<>& durable) {
                                  if (durable.ok()) {
                                      call();
                                  } else {
                                      reply(durable.error());
                                  }
                              }});
    }

    engine::Engine& m_engine;
    Address m_entity;
    client::RemoteNamespace* m_space;
    bool m_usesSessions = false;
    std::shared_ptr<Done> m_interest = std::make_shared<Done>(); ///< Lives while the pending receive() is wanted.
};

} // namespace

std::unique_ptr<Endpoint> openRemoteEndpoint(Context& context, const Address& entity, const QString& connectionString)
{
    return std::make_unique<RemoteEndpoint>(context, entity, connectionString);
}

} // namespace busbar::flows
