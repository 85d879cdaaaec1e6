#include "support/rig.h"

#include "store/open.h"

namespace busbar::test {
namespace {

void runUntil(const std::function<bool()>& done)
{
    const QDeadlineTimer deadline(std::chrono::minutes(2));
    QTimer wakeUp;
    wakeUp.start(1); // On Windows, processEvents() may go on to wait after it has delivered the answer.
    while (!done()) {
        if (deadline.hasExpired()) {
            throw Error(ErrorKind::Internal, "The engine never answered.");
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

template <typename T>
T awaited(Answer<T>& answer)
{
    runUntil([&] { return answer.hasArrived(); });
    return answer.value();
}

} // namespace

std::vector<ReceivedMessage> Inbox::take(quint32 count)
{
    receiver->setCredit(count);
    receiver->drain();
    runUntil([this, before = drains] { return drains > before || closedBy; });
    return std::exchange(messages, {});
}

Rig::Rig(Time now) : m_now(now)
{
    restart();
}

void Rig::stop()
{
    m_engine.reset();
    m_clock.reset();
    m_storage.reset();
}

void Rig::restart()
{
    stop();
    m_storage = store::openFolder(folder());
    m_clock = std::make_unique<engine::Clock>([now = m_now] { return now; });
    m_engine = std::make_unique<engine::Engine>(*m_storage, *m_clock);
}

void Rig::advance(Duration amount)
{
    m_clock->advance(amount);
    settleDown();
}

void Rig::settleDown()
{
    do {
        m_engine->takeChanges();
        // A forward takes a turn of the event loop, perhaps a read, and another turn.
        for (int turn = 0; turn < 2; ++turn) {
            Answer<std::vector<Bytes>> read;
            QCoreApplication::processEvents();
            m_storage->read({}, read.reply());
            awaited(read);
        }
    } while (!m_engine->takeChanges().changed.empty());
    Answer<> durable;
    m_engine->whenDurable(durable.reply());
    awaited(durable);
}

void Rig::queue(const QString& name, const EntitySettings& settings)
{
    m_engine->create({EntityKind::Queue, Address::parse(name), settings});
}

void Rig::topic(const QString& name, const EntitySettings& settings)
{
    m_engine->create({EntityKind::Topic, Address::parse(name), settings});
}

void Rig::subscription(const QString& path, const std::vector<Rule>& rules, const EntitySettings& settings)
{
    m_engine->create({EntityKind::Subscription, Address::parse(path), settings, rules});
}

void Rig::change(const QString& path, const std::function<void(EntitySettings&)>& edit)
{
    EntityDescription entity = m_engine->info(Address::parse(path)).description;
    edit(entity.settings);
    m_engine->update(entity);
}

EntityCounts Rig::counts(const QString& path)
{
    settleDown();
    return m_engine->info(Address::parse(path)).counts;
}

qint64 Rig::send(const QString& target, const Message& message, engine::Transaction* transaction)
{
    return m_engine->send(Address::parse(target), {encode(message)}, transaction).at(0);
}

std::vector<ReceivedMessage> Rig::peek(const QString& source)
{
    settleDown();
    std::vector<ReceivedMessage> messages;
    for (std::size_t before = 1; before != messages.size();) {
        before = messages.size();
        Answer<std::vector<engine::Delivery>> page;
        m_engine->peek(Address::parse(source), messages.empty() ? 0 : messages.back().stamp.sequenceNumber + 1, 1000,
                       {}, page.reply());
        for (const engine::Delivery& delivery : awaited(page)) {
            messages.push_back(delivery.decoded());
        }
        before = messages.empty() ? 0 : before;
    }
    return messages;
}

std::unique_ptr<Inbox> Rig::open(const QString& source, const engine::ReceiverOptions& options)
{
    auto owned = std::make_unique<Inbox>();
    Inbox& inbox = *owned;
    inbox.receiver = m_engine->openReceiver(
        Address::parse(source), options,
        {
            [&inbox](const engine::Delivery& delivery) { inbox.messages.push_back(delivery.decoded()); },
            [&inbox](const Error& error) { inbox.closedBy = error; },
            [&inbox] { ++inbox.drains; },
            [&inbox](const QString& sessionId, Time) { inbox.session = sessionId; },
        });
    return owned;
}

std::unique_ptr<Inbox> Rig::openSession(const QString& source, const std::optional<QString>& id)
{
    using Wanted = engine::ReceiverOptions::Session;
    auto inbox = open(
        source, {engine::ReceiveMode::PeekLock, id ? Wanted::Named : Wanted::NextAvailable, id.value_or(QString())});
    settleDown();
    return inbox;
}

ReceivedMessage Rig::receiveOne(const QString& source)
{
    settleDown();
    const std::vector<ReceivedMessage> messages = open(source)->take(1);
    if (messages.empty()) {
        throw Error(ErrorKind::MessageNotFound, source + " has nothing to receive.");
    }
    return messages.front();
}

void Rig::settle(const QString& source, const ReceivedMessage& message, engine::Settlement::Outcome outcome,
                 const Properties& properties)
{
    m_engine->settle(Address::parse(source), message.stamp.lock.value().token, {outcome, properties});
}

Message note(const QString& text, const Properties& properties)
{
    return {.messageId = text, .properties = properties, .body = Body::fromData(text.toUtf8())};
}

Message inSession(const QString& text, const QString& sessionId)
{
    Message message = note(text);
    message.sessionId = sessionId;
    return message;
}

QStringList idsOf(const std::vector<ReceivedMessage>& messages)
{
    QStringList ids;
    for (const ReceivedMessage& received : messages) {
        ids << received.message.messageId.value_or(QString());
    }
    return ids;
}

QString propertyOf(const ReceivedMessage& message, QStringView name)
{
    const Value* value = findProperty(message.message.properties, name, Qt::CaseSensitive);
    return value ? toText(*value) : "absent";
}

} // namespace busbar::test
