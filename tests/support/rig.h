#pragma once

#include "engine/engine.h"
#include "engine/storage.h"
#include "support/answer.h"

#include <QTemporaryDir>

namespace busbar::test {

/// A receiver that collects what it is given.
struct Inbox {
    std::unique_ptr<engine::Receiver> receiver;
    std::vector<ReceivedMessage> messages;
    std::optional<QString> session;
    std::optional<Error> closedBy;
    int drains = 0;

    /// Everything available now, up to `count`.
    std::vector<ReceivedMessage> take(quint32 count = 1000);
};

/// An engine on a real store in a temporary folder, with a wall clock that stands still.
class Rig {
public:
    explicit Rig(Time now = parseTime("2030-01-01T00:00:00Z"));

    engine::Engine& engine() { return *m_engine; }
    engine::Engine* operator->() { return m_engine.get(); }
    QString folder() const { return m_folder.path(); }
    Time now() const { return m_clock->wall(); }

    void stop();
    void restart();
    void advance(Duration amount);

    /// Waits until forwards, deliveries and commits have come to rest.
    void settleDown();

    void queue(const QString& name, const EntitySettings& settings = {});
    void topic(const QString& name, const EntitySettings& settings = {});
    void subscription(const QString& path, const std::vector<Rule>& rules = {Rule::matchAll()},
                      const EntitySettings& settings = {});
    void change(const QString& path, const std::function<void(EntitySettings&)>& edit);
    EntityCounts counts(const QString& path);

    qint64 send(const QString& target, const Message& message, engine::Transaction* transaction = nullptr);
    std::vector<ReceivedMessage> peek(const QString& source);
    std::unique_ptr<Inbox> open(const QString& source, const engine::ReceiverOptions& options = {});
    std::unique_ptr<Inbox> openSession(const QString& source, const std::optional<QString>& id);
    ReceivedMessage receiveOne(const QString& source); ///< Locked. Throws Error if there is none.
    void settle(const QString& source, const ReceivedMessage& message, engine::Settlement::Outcome outcome,
                const Properties& properties = {});

private:
    Time m_now;
    QTemporaryDir m_folder;
    std::unique_ptr<engine::Storage> m_storage;
    std::unique_ptr<engine::Clock> m_clock;
    std::unique_ptr<engine::Engine> m_engine;
};

/// A message whose id and body are the text.
Message note(const QString& text, const Properties& properties = {});
Message inSession(const QString& text, const QString& sessionId);

QStringList idsOf(const std::vector<ReceivedMessage>& messages);
QString propertyOf(const ReceivedMessage& message, QStringView name); ///< `absent` if it is.

} // namespace busbar::test

/// Checks that a statement throws Error of a kind.
#define BUSBAR_REFUSED(Kind, ...)                                                                                      \
    QCOMPARE(busbar::errorKindName(busbar::test::errorThrownBy([&] { __VA_ARGS__; }).kind()), QString(#Kind))
