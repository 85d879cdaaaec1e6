#include "crash/crowd.h"
#include "support/paths.h"
#include "support/registry.h"

#include <QDirIterator>
#include <QTest>

namespace busbar::test {

using namespace std::chrono_literals;

namespace {

/// Does what leaves nothing to verify: TLS, event streams, a flow that calls out, and requests that are cut off.
class PasserBy : public Customer {
public:
    PasserBy() : Customer("passer-by") {}

    void setUp(quint16 port) override
    {
        HttpCaller caller(port);
        m_certificate = fromJson<QString>(caller.api("GET", "keys").at("certificatePath"));
        const Json call{
            {"type", "http"}, {"method", "GET"}, {"url", toJson(QString("http://127.0.0.1:%1/health").arg(port))}};
        const Json flow{{"name", "calling"}, {"trigger", {{"type", "request"}}}, {"steps", Json::array({call})}};
        m_trigger = QUrl(fromJson<QString>(caller.api("POST", "flows", flow).at("triggerUrl")))
                        .toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority);
        caller.create({EntityKind::Queue, {"empty"}});
    }

    void visit(quint16 port) override
    {
        HttpCaller secure(port, m_certificate);
        succeeded(secure.request("POST", m_trigger, "{}", {{"Authorization", ""}}));
        secure.call("GET", below(2) == 0 ? "/_busbar/events" : "/_busbar/flow-events");

        HttpCaller impatient(port);
        const QByteArray longPoll = impatient.format("DELETE", "/empty/messages/head");
        impatient.write(below(2) == 0 ? longPoll : longPoll.left(20));
    }

private:
    QString m_certificate;
    QByteArray m_trigger;
};

struct Footprint {
    qint64 memoryKiB = 0;
    qint64 descriptors = 0;
    qint64 diskKiB = 0;
};

Footprint footprintOf(qint64 process, const QString& folder)
{
    const QString place = QString("/proc/%1/").arg(process);
    Footprint footprint{
        QRegularExpression("VmRSS:\\s*(\\d+)").match(contentsOf(place + "status")).captured(1).toLongLong(),
        QDir(place + "fd").entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size()};
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        footprint.diskKiB += files.nextFileInfo().size() / 1024;
    }
    return footprint;
}

} // namespace

class SoakTest : public QObject {
    Q_OBJECT

private slots:
    /// BUSBAR_SOAK_MINUTES asks for a long run.
    void mixedLoadLeavesNothingBehind()
    {
#ifndef Q_OS_LINUX
        QSKIP("This reads Linux's /proc.");
#endif
        constexpr int samples = 30;
        const Duration length = std::max<Duration>(4s, qEnvironmentVariableIntValue("BUSBAR_SOAK_MINUTES") * 1min);
        const bool fillsCaches = length >= 20min;

        const QTemporaryDir folder;
        Program broker;
        const quint16 port = serveFolder(broker, folder.path());
        const auto measure = [&] { return footprintOf(broker.process().processId(), folder.path()); };
        Customers others;
        others.push_back(std::make_unique<PasserBy>());
        Crowd crowd(port, 1, std::move(others));
        HttpCaller window(port);
        succeeded(window.get("/_busbar/events", {{"Authorization", QByteArray("Bearer ") + servedKey}}));
        crowd.start(port, {.visits = 2}); // Threads and their descriptors come on first need.
        QCOMPARE(crowd.finish(), QStringList());
        const Footprint warm = measure();

        crowd.start(port, {.pause = fillsCaches ? 300ms : 50ms});
        std::vector<Footprint> footprints;
        while (footprints.size() < samples) {
            for (const QDeadlineTimer next(length / samples); !next.hasExpired();) {
                window.readUntil("\n\n");
            }
            const auto [memory, descriptors, disk] = footprints.emplace_back(measure());
            if (const int visits = crowd.waitForVisits(0); fillsCaches) {
                qInfo("%d visits: memory %lld KiB, %lld descriptors, disk %lld KiB", visits, memory, descriptors, disk);
            }
        }
        crowd.waitForVisits(200);
        QCOMPARE(crowd.stop(), QStringList());
        crowd.verify(port);

        QTRY_VERIFY_WITH_TIMEOUT(measure().descriptors <= warm.descriptors + 8, 60'000); // A flow keeps connections.
        if (fillsCaches) {
            const Footprint middle = footprints[samples / 2];
            QVERIFY(footprints.back().memoryKiB <= middle.memoryKiB * 105 / 100);
            QVERIFY(footprints.back().diskKiB <= middle.diskKiB * 105 / 100);
        }
    }
};

BUSBAR_TEST(SoakTest);

} // namespace busbar::test

#include "soak_test.moc"
