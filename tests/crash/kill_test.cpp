#include "crash/crowd.h"
#include "store/folders.h"
#include "support/registry.h"

#include <QTest>

#include <csignal>

namespace busbar::test {

class KillTest : public QObject {
    Q_OBJECT

    /// Somewhere in recovering from the last kill.
    static void killWhileStarting(const QString& folder, QRandomGenerator& random)
    {
        Program broker;
        broker.start({"serve", "--port", "0", "--data", folder});
        broker.process().waitForReadyRead(random.bounded(60));
    }

private slots:
    /// BUSBAR_ROUNDS asks for more rounds.
    void aKillUnderLoadLeavesWhatWasAcknowledged()
    {
        const int rounds = std::max(8, qEnvironmentVariableIntValue("BUSBAR_ROUNDS"));
        QRandomGenerator random(1);
        const QTemporaryDir folder;
        std::optional<Program> broker(std::in_place);
        quint16 port = serveFolder(*broker, folder.path());
        Crowd crowd(port, 1);
        int visits = 0;
        QMap<QString, int> callsCutOff;
        for (int round = 1; round <= rounds; ++round) {
            crowd.start(port);
            visits += crowd.waitForVisits(1 + random.bounded(50));
            broker.emplace();
            crowd.finish();
            for (const auto& customer : crowd.customers()) {
                callsCutOff[customer->name()] += customer->hasCallUnderWay() ? 1 : 0;
            }
            if (round % 4 == 0) {
                killWhileStarting(folder.path(), random);
            }
            port = serveFolder(*broker, folder.path());
            crowd.verify(port);
        }
        qInfo() << rounds << "kills after" << visits << "visits cut off these calls:" << callsCutOff;
    }

    void aKillDuringAnImportLeavesItsBeginning()
    {
        constexpr int lines = 6000;
        const QTemporaryDir folder;
        QByteArray text;
        for (int line = 0; line < lines; ++line) {
            text += printJson(toJson(ReceivedMessage{messageNumbered(800 * line + 25)})) + '\n'; // All are small.
        }
        writeFile(folder.filePath("messages.jsonl"), text);

        std::optional<Program> broker(std::in_place);
        const quint16 port = serveFolder(*broker, folder.filePath("data"));
        HttpCaller caller(port);
        caller.create({EntityKind::Queue, {"q"}});
        Program import;
        import.start({"messages", "import", "q", folder.filePath("messages.jsonl"), "--connection",
                      servedConnectionString(port)});
        qint64 seen = 0;
        while (seen < 1500 && !import.process().waitForFinished(1)) {
            seen = fromJson<EntityInfo>(caller.api("GET", "entities/q")).counts.active;
        }
        broker.emplace();
        const ProgramRun run = import.finish();
        const qint64 reported =
            run.status == 0 ? lines : QRegularExpression("first (\\d+)").match(run.errors).captured(1).toInt();

        const QList<int> numbers = HttpCaller(serveFolder(*broker, folder.filePath("data"))).numbersIn("q");
        QVERIFY2(reported > 0 && numbers.size() >= std::max(reported, seen), run.errors);
        QVERIFY(numbers.size() <= reported + 1000); // One batch may have been under way.
        for (int line = 0; line < numbers.size(); ++line) {
            QCOMPARE(numbers[line], 800 * line + 25);
        }
    }

    void aSignalUnderLoadStopsItCleanly()
    {
#ifdef Q_OS_UNIX
        const int rounds = std::max(2, qEnvironmentVariableIntValue("BUSBAR_ROUNDS"));
        const QTemporaryDir folder;
        Program broker;
        quint16 port = serveFolder(broker, folder.path());
        Crowd crowd(port, 1);
        for (int round = 1; round <= rounds; ++round) {
            crowd.start(port);
            crowd.waitForVisits(20 + round % 30);
            QCOMPARE(kill(static_cast<pid_t>(broker.process().processId()), round % 2 == 0 ? SIGINT : SIGTERM), 0);
            const ProgramRun run = broker.finish();
            crowd.finish();
            QVERIFY2(run.status == 0 && run.errors.count('\n') == 1, run.errors); // Only where it listened.
            QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList({"busbar.db", "keys.json"}));
            port = serveFolder(broker, folder.path());
            crowd.verify(port);
        }
#else
        QSKIP("This system has no SIGTERM.");
#endif
    }
};

BUSBAR_TEST(KillTest);

} // namespace busbar::test

#include "kill_test.moc"
