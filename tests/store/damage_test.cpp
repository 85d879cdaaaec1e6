#include "store/database.h"
#include "store/folders.h"
#include "store/open.h"
#include "store/records.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/rig.h"
#include "support/running_broker.h"

#include <QRandomGenerator>

namespace busbar::test {
namespace {

constexpr int newestFormat = 3;
constexpr qsizetype pageBytes = 16384;

void flip(QByteArray& bytes, qsizetype offset, int bit = 0)
{
    bytes[offset] = static_cast<char>(bytes[offset] ^ (1 << bit));
}

void flipWithin(const QString& file, const QByteArray& text)
{
    QByteArray bytes = contentsOf(file);
    flip(bytes, bytes.indexOf(text));
    writeFile(file, bytes);
}

host::Options optionsFor(const QString& folder)
{
    host::Options options = RunningBroker::defaults();
    options.dataFolder = folder;
    return options;
}

/// Throws Error if any of it cannot be read.
QByteArray everythingIn(const QString& folder)
{
    amqp::Writer all;
    std::vector<engine::PayloadRef> payloads;
    const auto storage = store::openFolder(folder);
    storage->load({
        [&](Duration offset) { all.int64(offset.count()); },
        [&](const engine::StoredEntity& entity, qint64 last) {
            all.int64(entity.id).string(store::entityText(entity)).int64(last);
        },
        [&](const engine::EntryPlace& place, const engine::Entry& entry) {
            store::writeEntry(all.uint64(entry.id), place, entry);
            payloads.push_back(entry.payload);
            if (entry.details && entry.details->head.chunk != 0) {
                payloads.push_back(entry.details->head);
            }
        },
        [&](engine::EntityId id, const QString& session, const engine::SessionState& state) {
            all.int64(id).string(session).binary(state.bytes).timestamp(state.updatedAt);
        },
        [&](engine::EntityId id, const QByteArray& key, Time seenAt) { all.int64(id).binary(key).timestamp(seenAt); },
        [&](const QString& collection, const QString& key, const QByteArray& document) {
            all.string(collection).string(key).binary(document);
        },
    });
    Answer<std::vector<Bytes>> read;
    storage->read(payloads, read.reply());
    for (const Bytes& bytes : read.value()) {
        all.binary(bytes.view());
    }
    return all.take();
}

/// As a kill would leave it: a queue `q` with four messages, each a commit in the log.
FolderContents folderWithLog()
{
    Rig rig;
    rig.queue("q");
    for (const char* id : {"first", "second", "third", "fourth"}) {
        rig.send("q", note(id));
        ask(rig.engine(), &engine::Engine::whenDurable);
    }
    return contentsOfFolder(rig.folder());
}

FolderContents emptyFolderWithKeys()
{
    const QTemporaryDir folder;
    std::ignore = RunningBroker(optionsFor(folder.path()));
    return contentsOfFolder(folder.path());
}

FolderContents afterSql(int format, const QString& sql)
{
    const QTemporaryDir folder;
    writeFolder(folder.path(), folderOfFormat(format));
    store::Database(folder.filePath("busbar.db")).run(sql);
    return contentsOfFolder(folder.path());
}

void addDamage(const char* name, const char* cause, FolderContents folder, const QString& file = {},
               const std::function<void(QByteArray&)>& damage = {})
{
    if (damage) {
        damage(folder.at(file));
    }
    QTest::newRow(name) << folder << cause;
}

} // namespace

class DamageTest : public QObject {
    Q_OBJECT

private slots:
    void aFolderThatCannotBeTrustedIsRefusedAndLeftAsItWas_data()
    {
        QTest::addColumn<FolderContents>("contents");
        QTest::addColumn<QString>("cause");
        addDamage("newer", "a newer Busbar", afterSql(newestFormat, "PRAGMA user_version = 99"));
        addDamage("foreign", "not a Busbar store", afterSql(newestFormat, "PRAGMA application_id = 7"));
        addDamage("older, with bad entries", "damaged", afterSql(2, "UPDATE entries SET records = x'5000ff'"));
        addDamage("older, with bad entities", "damaged", afterSql(2, "UPDATE entities SET json = '{'"));
        addDamage("older, with entities missing", "damaged", afterSql(2, "DELETE FROM entities WHERE id > 2"));

        const FolderContents stopped = folderOfFormat(newestFormat);
        const auto inStore = [&](const char* name, const std::function<void(QByteArray&)>& damage) {
            addDamage(name, "busbar.db is damaged", stopped, "busbar.db", damage);
        };
        inStore("emptied", [](QByteArray& bytes) { bytes.clear(); });
        inStore("halved", [](QByteArray& bytes) { bytes.truncate(bytes.size() / 2); });
        inStore("without its last bytes", [](QByteArray& bytes) { bytes.chop(10); });
        inStore("garbage for a header", [](QByteArray& bytes) { bytes.replace(0, 100, QByteArray(100, 'x')); });
        inStore("a page of zeros", [](QByteArray& bytes) { std::fill_n(bytes.begin() + 3 * pageBytes, pageBytes, 0); });
        inStore("a changed filter", [](QByteArray& bytes) { bytes.replace("1=1", "1=0"); });

        const FolderContents empty = emptyFolderWithKeys(); // Opening the other would drop what has expired.
        addDamage("keys cut short", "keys.json holds no", empty, "keys.json", [](QByteArray& b) { b.truncate(30); });
        addDamage("keys emptied", "keys.json holds no", empty, "keys.json", [](QByteArray& b) { b.clear(); });

        const FolderContents killed = folderWithLog();
        const auto inLog = [&](const char* name, const std::function<void(QByteArray&)>& damage) {
            addDamage(name, "busbar.db-wal is damaged", killed, "busbar.db-wal", damage);
        };
        inLog("the log's header", [](QByteArray& bytes) { flip(bytes, 17); });
        inLog("a frame's header", [](QByteArray& bytes) { flip(bytes, 32 + 9); });
        inLog("a message in the log", [](QByteArray& bytes) { flip(bytes, bytes.indexOf("third")); });
    }

    void aFolderThatCannotBeTrustedIsRefusedAndLeftAsItWas()
    {
        const QFETCH(FolderContents, contents);
        const QFETCH(QString, cause);
        const QTemporaryDir folder;
        writeFolder(folder.path(), contents);
        const Error error = errorThrownBy([&] { const RunningBroker broker(optionsFor(folder.path())); });
        QVERIFY2(error.kind() == ErrorKind::Storage && error.message().contains(cause), error.what());
        QVERIFY(contentsOfFolder(folder.path()) == contents);
    }

    void aTornLastCommitIsNoDamage()
    {
        for (const bool isCutShort : {false, true}) {
            FolderContents contents = folderWithLog();
            QByteArray& log = contents.at("busbar.db-wal");
            isCutShort ? log.chop(100) : flip(log, log.indexOf("fourth"));
            Rig rig;
            rig.stop();
            writeFolder(rig.folder(), contents);
            rig.restart();
            QCOMPARE(idsOf(rig.peek("q")), QStringList({"first", "second", "third"}));
        }
    }

    /// BUSBAR_ROUNDS asks for more bits.
    void aFlippedBitIsNoticedOrChangesNothing()
    {
        const QTemporaryDir folder;
        const QByteArray sound = folderOfFormat(newestFormat).at("busbar.db");
        writeFile(folder.filePath("busbar.db"), sound);
        const QByteArray expected = everythingIn(folder.path());

        // Most of the file is zeros. A page's header says which of its rows exist.
        std::vector<qsizetype> inHeaders;
        std::vector<qsizetype> inRows;
        for (qsizetype offset = 0; offset < sound.size(); ++offset) {
            if (offset < 130 || offset % pageBytes < 24) {
                inHeaders.push_back(offset);
            } else if (sound[offset] != 0) {
                inRows.push_back(offset);
            }
        }
        QRandomGenerator random(1);
        const int rounds = std::max(200, qEnvironmentVariableIntValue("BUSBAR_ROUNDS"));
        int noticed = 0;
        for (int round = 0; round < rounds; ++round) {
            const std::vector<qsizetype>& offsets = round % 3 == 0 ? inHeaders : inRows;
            const qsizetype offset = offsets[random.bounded(static_cast<quint32>(offsets.size()))];
            const int bit = random.bounded(8);
            QByteArray damaged = sound;
            flip(damaged, offset, bit);
            writeFile(folder.filePath("busbar.db"), damaged);
            try {
                QVERIFY2(everythingIn(folder.path()) == expected,
                         qPrintable(QString("%1, bit %2").arg(offset).arg(bit)));
            } catch (const Error& error) {
                QVERIFY2(error.kind() == ErrorKind::Storage, error.what());
                ++noticed;
            }
        }
        qInfo("%d of %d flipped bits were noticed; the others changed nothing.", noticed, rounds);
    }

    void aDamagedMessageIsNamedAndHoldsUpOnlyThoseBehindIt_data()
    {
        QTest::addColumn<bool>("isMissing");
        QTest::newRow("changed") << false;
        QTest::newRow("missing") << true;
    }

    void aDamagedMessageIsNamedAndHoldsUpOnlyThoseBehindIt()
    {
        const QFETCH(bool, isMissing);
        Rig rig;
        rig.stop();
        writeFolder(rig.folder(), folderWithLog());
        rig.restart();
        rig.stop();
        if (const QString file = rig.folder() + "/busbar.db"; isMissing) {
            store::Database(file).run("DELETE FROM chunks WHERE id = 2");
        } else {
            flipWithin(file, "second");
        }
        rig.restart();

        BUSBAR_REFUSED(Storage, rig.peek("q"));
        const auto inbox = rig.open("q");
        QCOMPARE(idsOf(inbox->take()), QStringList{"first"});
        QVERIFY2(inbox->closedBy.value().message().contains("sequence number 2 "), inbox->closedBy->what());
        QCOMPARE(rig->deleteMessages({"q"}, 1, rig.now(), {}), 1);
        QCOMPARE(idsOf(rig.open("q")->take()), QStringList({"third", "fourth"}));
    }

    void aDamagedBlobIsAnErrorNotOtherContent()
    {
        const QTemporaryDir folder;
        const RunningBroker broker(optionsFor(folder.path()));
        HttpClient client(broker.port());
        QCOMPARE(client.request("PUT", "/blobs/c/b", "content").status, 201);
        const QString file = QDir(folder.filePath("blobs")).entryInfoList(QDir::Files).at(0).filePath();
        for (const char* damaged : {"contemt", "cont"}) {
            writeFile(file, damaged);
            const HttpResponse response = client.get("/_busbar/blob?path=c/b");
            QVERIFY2(response.status == 404 && response.body.contains("damaged"), response.body);
        }
    }
};

BUSBAR_TEST(DamageTest);

} // namespace busbar::test

#include "damage_test.moc"
