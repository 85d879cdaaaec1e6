#include "crash/crowd.h"
#include "store/folders.h"
#include "support/registry.h"

#include <QTest>

#ifdef Q_OS_LINUX
#include <linux/capability.h>
#include <sys/prctl.h>
#endif

namespace busbar::test {
namespace {

/// A real file system of 32 MB, in a mount namespace that a waiting process holds open.
class SmallDisk {
public:
    SmallDisk()
    {
        QDir(m_folder.path()).mkdir("disk");
        m_holder.start("unshare", {"--map-root-user", "--mount", "sh", "-c",
                                   "mount -t tmpfs -o size=32m none \"$0\" && echo && cat", m_folder.filePath("disk")});
        m_exists = m_holder.waitForReadyRead(60'000);
    }

    ~SmallDisk()
    {
        m_holder.closeWriteChannel();
        m_holder.waitForFinished();
    }
    Q_DISABLE_COPY_MOVE(SmallDisk)

    bool exists() const { return m_exists; }
    QString dataFolder() const { return m_folder.filePath("disk/data"); }

    /// Makes the program run where the disk is.
    void attach(Program& program) const
    {
        const QString script = m_folder.filePath("enter");
        writeFile(script, QString("#!/bin/sh\nexec nsenter -t %1 -U -m --preserve-credentials \"$PROGRAM\" \"$@\"\n")
                              .arg(m_holder.processId())
                              .toUtf8());
        QFile::setPermissions(script, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        program.setVariable("PROGRAM", program.process().program());
        program.process().setProgram(script);
    }

    void fill(qint64 roomLeft = 0) const
    {
        QFile file(ballast());
        if (file.open(QIODevice::Append | QIODevice::Unbuffered)) {
            while (file.write(QByteArray(1 << 20, 'x')) == 1 << 20) {
            }
            QFile::resize(ballast(), QFileInfo(ballast()).size() - roomLeft);
        }
    }

    void makeRoom() const { QFile::remove(ballast()); }

private:
    QString ballast() const
    {
        return QString("/proc/%1/root").arg(m_holder.processId()) + m_folder.filePath("disk/ballast");
    }

    QTemporaryDir m_folder;
    QProcess m_holder;
    bool m_exists = false;
};

/// Makes permissions hold for the program even if it runs as root.
void obeyPermissions([[maybe_unused]] Program& program)
{
#ifdef Q_OS_LINUX
    program.process().setChildProcessModifier([] { prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); });
#endif
}

void setWritable(const QString& path, bool isWritable)
{
    QFile::setPermissions(path, (QFile::ReadOwner | QFile::ExeOwner).setFlag(QFile::WriteOwner, isWritable));
}

} // namespace

class DiskTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
#ifndef Q_OS_LINUX
        QSKIP("These need Linux's mount namespaces and permissions.");
#endif
    }

    void aFullDiskRefusesCallsUntilThereIsRoom()
    {
        const SmallDisk disk;
        if (!disk.exists()) {
            QSKIP("This user may not make a mount namespace.");
        }
        Program broker;
        disk.attach(broker);
        quint16 port = serveFolder(broker, disk.dataFolder());
        Crowd crowd(port, 1);
        HttpCaller caller(port);
        caller.create({EntityKind::Queue, {"large"}, {.maxMessageSizeInKilobytes = 102'400}});
        crowd.start(port);
        crowd.waitForVisits(40);
        disk.fill(100'000);
        crowd.waitForFailure();
        const QString errors = crowd.stop().join('\n');
        QVERIFY2(errors.contains("disk is full") || errors.contains("No space left"), qPrintable(errors));

        // Small commits may fit again, in space that the log has reused. These cannot.
        const QByteArray large(10 << 20, 'x');
        const HttpResponse upload = caller.request("PUT", "/blobs/inbox/latest", large);
        QVERIFY2(upload.status == 503, upload.body);
        const HttpResponse send = caller.request("POST", "/large/messages", large);
        QVERIFY2(send.status == 503 && send.body.contains("disk is full"), send.body);
        QCOMPARE(caller.get("/health").status, 503);

        disk.makeRoom();
        caller.waitUntilHealthy();
        caller.api("POST", "clock/advance", {{"by", "10 s"}}); // To a flow's next attempt.
        crowd.verify(port);
        crowd.start(port, {.visits = 2});
        QCOMPARE(crowd.finish(), QStringList());

        broker.process().kill();
        const QByteArray log = broker.finish().errors;
        QVERIFY2(log.contains("disk is full") && log.contains("can be written again"), log);
        port = serveFolder(broker, disk.dataFolder());
        crowd.verify(port);
    }

    void aFullDiskStopsTheStartAndCostsNothing()
    {
        const SmallDisk disk;
        if (!disk.exists()) {
            QSKIP("This user may not make a mount namespace.");
        }
        Program broker;
        disk.attach(broker);
        HttpCaller caller(serveFolder(broker, disk.dataFolder()));
        caller.create({EntityKind::Queue, {"q"}});
        caller.send("q", {1, 2});
        disk.fill();
        broker.process().terminate(); // Its log cannot be moved into the file.
        QCOMPARE(broker.finish().status, 0);

        disk.fill();
        broker.start({"serve", "--port", "0", "--data", disk.dataFolder()});
        const ProgramRun run = broker.finish();
        QVERIFY2(run.status == 1 && run.errors.contains("disk is full"), run.errors);
        disk.makeRoom();
        QCOMPARE(HttpCaller(serveFolder(broker, disk.dataFolder())).numbersIn("q"), QList<int>({1, 2}));
    }

    void whatIsReadOnlyIsNamedAndLeftAsItWas_data()
    {
        QTest::addColumn<QString>("part");
        QTest::addColumn<bool>("isKilled");
        QTest::newRow("folder") << "." << false;
        QTest::newRow("folder after a kill") << "." << true;
        QTest::newRow("file") << "busbar.db" << false;
        QTest::newRow("log") << "busbar.db-wal" << true;
    }

    void whatIsReadOnlyIsNamedAndLeftAsItWas()
    {
        const QFETCH(QString, part);
        const QFETCH(bool, isKilled);
        const QTemporaryDir folder;
        Program broker;
        obeyPermissions(broker);
        HttpCaller caller(serveFolder(broker, folder.path()));
        caller.create({EntityKind::Queue, {"q"}});
        caller.send("q", {1});
        isKilled ? broker.process().kill() : broker.process().terminate();
        broker.finish();

        const FolderContents before = contentsOfFolder(folder.path());
        setWritable(folder.filePath(part), false);
        broker.start({"serve", "--port", "0", "--data", folder.path()});
        const ProgramRun run = broker.finish();
        setWritable(folder.filePath(part), true);
        QVERIFY2(run.status == 1 && run.errors.contains("is read-only"), run.errors);
        QVERIFY(contentsOfFolder(folder.path()) == before);
        QCOMPARE(HttpCaller(serveFolder(broker, folder.path())).numbersIn("q"), QList<int>{1});
    }

    void aReadOnlyBlobFolderRefusesOnlyUploads()
    {
        const QTemporaryDir folder;
        Program broker;
        obeyPermissions(broker);
        HttpCaller caller(serveFolder(broker, folder.path()));
        caller.call("PUT", "/blobs/c/b", "old");
        setWritable(folder.filePath("blobs"), false);
        const HttpResponse refusal = caller.request("PUT", "/blobs/c/b", "new");
        setWritable(folder.filePath("blobs"), true);
        QVERIFY2(refusal.status == 503 && refusal.body.contains("Permission denied"), refusal.body);
        QCOMPARE(caller.call("GET", "/_busbar/blob?path=c/b").body, "old");
        caller.call("PUT", "/blobs/c/b", "new");
    }
};

BUSBAR_TEST(DiskTest);

} // namespace busbar::test

#include "disk_test.moc"
