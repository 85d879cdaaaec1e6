#include "engine/message_tools.h"
#include "engine/transaction.h"
#include "support/registry.h"
#include "support/rig.h"
#include "twin.h"

#include <QRandomGenerator>

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

namespace {

/// Gives the engine and its twins the same random calls. `q` detects duplicates, `chats` has sessions, and the topic's
/// subscription `forwarded` passes its messages on to `q`.
class Walk {
public:
    explicit Walk(quint32 seed) : m_random(seed)
    {
        EntitySettings settings{.lockDuration = Twin::lockDuration,
                                .maxDeliveryCount = Twin::maxDeliveryCount,
                                .defaultMessageTimeToLive = Twin::timeToLive,
                                .deadLetteringOnMessageExpiration = true};
        m_rig.topic("t");
        m_rig.subscription(subscription, {ruleFor(m_divisor)}, settings);
        settings.requiresSession = true;
        m_rig.queue("chats", settings);
        settings.requiresSession = false;
        settings.requiresDuplicateDetection = true;
        m_rig.queue("q", settings);
        m_rig.subscription("t/subscriptions/forwarded", {ruleFor(5)}, {.forwardTo = "q"});
    }

    /// Returns what it did.
    const char* step()
    {
        static constexpr std::array<std::tuple<int, const char*, void (Walk::*)()>, 12> steps{{
            {20, "send", &Walk::send},
            {10, "publish", &Walk::publish},
            {15, "receive", &Walk::receive},
            {22, "settle", &Walk::settle},
            {5, "receive deferred", &Walk::receiveDeferred},
            {6, "take or leave a session", &Walk::toggleSession},
            {5, "transaction", &Walk::transact},
            {2, "change a rule", &Walk::changeRule},
            {7, "advance", &Walk::advance},
            {5, "act", &Walk::act},
            {2, "restart", &Walk::restart},
            {1, "reset", &Walk::reset},
        }};
        int draw = below(100);
        const auto& [share, name, function] =
            *std::ranges::find_if(steps, [&](const auto& step) { return (draw -= std::get<0>(step)) < 0; });
        (this->*function)();
        m_rig.advance(0s);
        for (auto& [path, twin] : m_twins) {
            twin.catchUpWith(now());
        }
        return name;
    }

    const std::map<QString, Twin>& twins() const { return m_twins; }

    QStringList realLines(const QString& path)
    {
        QStringList lines;
        for (const Address& source : {Address::parse(path), Address::parse(path).deadLetters()}) {
            const auto page =
                awaited<BrowsePage>([&](auto reply) { m_rig->messageTools().browse(source, {.count = 1000}, reply); });
            StateCounts counted;
            for (const BrowsedMessage& shown : page.messages) {
                const auto& [message, stamp] = shown.received;
                const bool isWhole = message.body.content() == message.messageId->toUtf8();
                ++counted[shown.state()];
                lines << Twin::line(stamp.sequenceNumber, isWhole ? *message.messageId : "damaged", shown.state(),
                                    stamp.deliveryCount,
                                    propertyOf(shown.received, deadLetterReasonProperty).remove("absent"));
            }
            if (counted != page.counts) {
                lines << "miscounted";
            }
        }
        return lines;
    }

private:
    static constexpr const char* subscription = "t/subscriptions/s";

    struct Lock {
        QString path;
        qint64 number;
        QUuid token;
    };

    template <typename T>
    T awaited(const auto& call)
    {
        Answer<T> answer;
        call(answer.reply());
        QTimer wakeUp;
        wakeUp.start(1); // On Windows, processEvents() may go on to wait after it has delivered the answer.
        while (!answer.hasArrived()) { // Answer::value() would wait in steps of 10 ms.
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        return answer.value();
    }

    static Rule ruleFor(int divisor) { return {"r", SqlExpression{"n % " + QString::number(divisor) + " = 0"}}; }
    static void require(bool holds, const char* what)
    {
        if (!holds) {
            throw Error(ErrorKind::Internal, what);
        }
    }

    int below(qsizetype bound) { return static_cast<int>(m_random.bounded(bound)); }
    Time now() { return m_rig->clock().now(); }
    QString anyPath() { return std::next(m_twins.begin(), below(std::ssize(m_twins)))->first; }
    QString anyId() { return QString::number(below(300)); }

    void admitToQueue(const Twin::Held& message)
    {
        if (!m_seenAt.contains(message.id) ||
            m_seenAt[message.id] + EntitySettings().duplicateDetectionHistoryTimeWindow <= now()) {
            m_seenAt[message.id] = now();
            m_twins["q"].add(message);
        } else if (message.state == MessageState::Scheduled) {
            ++m_twins["q"].lastNumber; // Its sender is told a number all the same.
        }
    }

    void send()
    {
        const bool toSession = below(3) == 0;
        Message message = toSession ? inSession(anyId(), QString::number(below(2))) : note(anyId());
        Twin::Held held{*message.messageId, message.sessionId.value_or(QString()), MessageState::Active, now()};
        if (below(5) == 0) {
            const Duration wait = 1s * (1 + below(200));
            message.scheduledEnqueueTime = m_rig.now() + wait;
            held.state = MessageState::Scheduled;
            held.enqueuedAt += wait;
        }
        m_rig.send(toSession ? "chats" : "q", message);
        toSession ? m_twins["chats"].add(held) : admitToQueue(held);
    }

    void publish()
    {
        const qint64 n = below(30);
        const Twin::Held held{anyId(), {}, MessageState::Active, now()};
        m_rig.send("t", note(held.id, {{"n", n}}));
        if (n % m_divisor == 0) {
            m_twins[subscription].add(held);
        }
        if (n % 5 == 0) {
            admitToQueue(held);
        }
    }

    void noteLock(const QString& path, const Stamp& stamp)
    {
        m_twins[path].messages.at(stamp.sequenceNumber).lockedUntil =
            path == "chats" ? m_sessionEnd : now() + Twin::lockDuration;
        std::erase_if(m_locks, [&](const Lock& old) { return old.path == path && old.number == stamp.sequenceNumber; });
        m_locks.push_back({path, stamp.sequenceNumber, stamp.lock->token});
    }

    bool holdsSession() { return m_session && m_sessionEnd > now(); }

    void receive()
    {
        const QString path = anyPath();
        if (path == "chats" && !holdsSession()) {
            return;
        }
        const QString session = path == "chats" ? *m_session->session : QString();
        std::vector<qint64> expected =
            m_twins[path].where([&](const auto& held) { return held.isAvailable() && held.session == session; });
        const auto count = static_cast<quint32>(1 + below(4));
        expected.resize(std::min<std::size_t>(expected.size(), count));
        const auto received = path == "chats" ? m_session->take(count) : m_rig.open(path)->take(count);
        require(std::ranges::equal(received, expected, {}, [](const auto& one) { return one.stamp.sequenceNumber; }),
                "Other messages were received.");
        for (const ReceivedMessage& one : received) {
            noteLock(path, one.stamp);
        }
    }

    bool isHeld(const Lock& lock)
    {
        const auto& messages = m_twins[lock.path].messages;
        return messages.contains(lock.number) && messages.at(lock.number).lockedUntil;
    }

    void settle()
    {
        if (m_locks.empty()) {
            return;
        }
        const auto chosen = m_locks.end() - 1 - below(std::min<qsizetype>(std::ssize(m_locks), 6));
        const Lock lock = std::move(*chosen);
        m_locks.erase(chosen);
        const auto outcome = static_cast<Outcome>(below(5));
        const Properties reason =
            outcome == Outcome::DeadLetter ? Properties{{"DeadLetterReason", QString("mine")}} : Properties();
        const ErrorKind error =
            errorThrownBy([&] { m_rig->settle(Address::parse(lock.path), lock.token, {outcome, reason}); }).kind();
        require((error == ErrorKind::Internal) == isHeld(lock), "A lock outlived its end, or was lost early.");
        if (!isHeld(lock)) {
            return;
        }
        Twin& twin = m_twins[lock.path];
        Twin::Held& held = twin.messages[lock.number];
        held.lockedUntil.reset();
        if (outcome == Outcome::Complete) {
            twin.messages.erase(lock.number);
        } else if (outcome == Outcome::Abandon) {
            twin.abandon(lock.number);
        } else if (outcome == Outcome::DeadLetter) {
            twin.deadLetter(lock.number, "mine");
        } else if (outcome == Outcome::Defer) {
            held.state = MessageState::Deferred;
            ++held.deliveryCount;
        }
    }

    void receiveDeferred()
    {
        Twin& twin = m_twins["q"];
        const auto deferred =
            twin.where([](const auto& held) { return held.state == MessageState::Deferred && !held.lockedUntil; });
        if (deferred.empty()) {
            return;
        }
        const qint64 number = deferred[static_cast<std::size_t>(below(std::ssize(deferred)))];
        const auto call = [&](auto reply) {
            m_rig->receiveDeferred({"q"}, {number}, engine::ReceiveMode::PeekLock, {}, reply);
        };
        if (twin.messages[number].enqueuedAt + Twin::timeToLive > now()) {
            noteLock("q", awaited<std::vector<engine::Delivery>>(call).at(0).stamp);
            return;
        }
        require(errorThrownBy([&] { awaited<std::vector<engine::Delivery>>(call); }).kind() ==
                    ErrorKind::MessageNotFound,
                "An expired message was received.");
        twin.deadLetter(number, "TTLExpiredException");
    }

    void unlockAll(const QString& path)
    {
        for (auto& [number, held] : m_twins[path].messages) {
            held.lockedUntil.reset();
        }
    }

    void toggleSession()
    {
        if (holdsSession() && below(2) == 0) {
            m_session.reset();
            unlockAll("chats");
        } else if (!holdsSession()) {
            m_session = m_rig.openSession("chats", QString::number(below(2)));
            m_sessionEnd = now() + Twin::lockDuration;
        }
    }

    /// Completes one message and sends another, while its lock may run out.
    void transact()
    {
        const auto lock =
            std::ranges::find_if(m_locks, [this](const Lock& one) { return one.path == "q" && isHeld(one); });
        if (lock == m_locks.end()) {
            return;
        }
        const QString id = anyId();
        engine::Transaction transaction(m_rig->clock());
        m_rig.send("q", note(id), &transaction);
        m_rig->settle({"q"}, lock->token, {}, &transaction);
        m_rig.advance(1s * below(50));
        for (auto& [path, twin] : m_twins) {
            twin.catchUpWith(now());
        }
        if (below(4) == 0) {
            return;
        }
        require((errorThrownBy([&] { transaction.commit(); }).kind() == ErrorKind::Internal) == isHeld(*lock),
                "The commit should have ended otherwise.");
        if (isHeld(*lock)) {
            admitToQueue({id, {}, MessageState::Active, now()});
            m_twins["q"].messages.erase(lock->number);
        }
    }

    void changeRule()
    {
        m_divisor = 1 + below(4);
        m_rig->removeRule(Address::parse(subscription), "r");
        m_rig->addRule(Address::parse(subscription), ruleFor(m_divisor));
    }

    void advance() { m_rig.advance(1s * below(below(4) == 0 ? 700 : 45)); }

    void act()
    {
        const QString path = anyPath();
        const ActionKind kind =
            std::array{ActionKind::Delete, ActionKind::DeadLetter, ActionKind::Activate, ActionKind::Resubmit}.at(
                static_cast<std::size_t>(below(4)));
        const bool edits = kind == ActionKind::Resubmit && below(2) == 0;
        const ActionRequest request{{.filter = "sys.MessageId LIKE '%1'"},
                                    {.kind = kind, .reason = "mine", .sqlAction = edits ? "SET n = 1" : ""}};
        awaited<ActionReport>([&](auto reply) { m_rig->messageTools().act(Address::parse(path), request, reply); });

        Twin& twin = m_twins[path];
        const auto chosen = twin.where([&](const auto& held) {
            return !held.lockedUntil && held.isDead() == (kind == ActionKind::Resubmit) && held.id.endsWith('1');
        });
        for (const qint64 number : chosen) {
            if (kind == ActionKind::Delete) {
                twin.messages.erase(number);
            } else if (kind == ActionKind::DeadLetter) {
                twin.deadLetter(number, "mine");
            } else if (kind == ActionKind::Resubmit || twin.messages[number].state == MessageState::Scheduled) {
                twin.enqueueAgain(number, now());
            } else {
                twin.messages[number].state = MessageState::Active;
            }
        }
    }

    void restart()
    {
        m_session.reset();
        m_rig.restart();
        for (const auto& [path, twin] : m_twins) {
            unlockAll(path);
        }
    }

    void reset()
    {
        m_rig->reset();
        m_session.reset();
        m_seenAt.clear();
        for (auto& [path, twin] : m_twins) {
            twin.messages.clear();
        }
    }

    QRandomGenerator m_random;
    Rig m_rig;
    std::map<QString, Twin> m_twins{{"q", {}}, {"chats", {}}, {subscription, {}}};
    std::map<QString, Time> m_seenAt;
    int m_divisor = 2;
    std::vector<Lock> m_locks; ///< Lost ones too.
    std::unique_ptr<Inbox> m_session;
    Time m_sessionEnd{};
};

} // namespace

class ModelTest : public QObject {
    Q_OBJECT

private slots:
    /// BUSBAR_ROUNDS asks for more seeds.
    void theEngineAgreesWithItsTwin()
    {
        const int seeds = std::max(3, qEnvironmentVariableIntValue("BUSBAR_ROUNDS"));
        for (int seed = 1; seed <= seeds; ++seed) {
            Walk walk(static_cast<quint32>(seed));
            for (int step = 1; step <= 600; ++step) {
                const char* name = walk.step();
                for (const auto& [path, twin] : walk.twins()) {
                    const QStringList real = walk.realLines(path);
                    if (real != twin.lines()) {
                        qWarning("Seed %d, step %d (%s), in %s", seed, step, name, qPrintable(path));
                    }
                    QCOMPARE(real, twin.lines());
                }
            }
        }
    }
};

BUSBAR_TEST(ModelTest);

} // namespace busbar::test

#include "model_test.moc"
