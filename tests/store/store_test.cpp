#include "store/database.h"
#include "store/open.h"
#include "support/registry.h"
#include "support/rig.h"

#include <QFileInfo>
#include <QRandomGenerator>

namespace busbar::test {

using namespace std::chrono_literals;
using Outcome = engine::Settlement::Outcome;

namespace {

QString fileOf(const Rig& rig)
{
    return rig.folder() + "/busbar.db";
}

qint64 valueIn(Rig& rig, const QString& sql)
{
    rig.stop();
    return store::Database(fileOf(rig)).valueOf(sql).toLongLong();
}

} // namespace

class StoreTest : public QObject {
    Q_OBJECT

private slots:
    void entitiesAndMessagesSurviveARestart()
    {
        Rig rig;
        rig->create({EntityKind::Topic,
                     {"t"},
                     {.userMetadata = "notes"},
                     {},
                     {{"test", note("sample"), {{"s"}}}},
                     {{"sender", Right::Send, "one", "two"}}});
        rig.subscription("t/subscriptions/s",
                         {{"r", SqlExpression{"n > @n", {{"@n", qint32(1)}}}, SqlExpression{"SET x = 1"}}});
        rig.send("t", note("m", {{"n", 2.5}}));
        rig.settle("t/subscriptions/s", rig.receiveOne("t/subscriptions/s"), Outcome::Abandon, {{"when", Ticks(5)}});
        const ReceivedMessage before = rig.receiveOne("t/subscriptions/s");
        const std::vector<EntityInfo> entities = rig->entities();

        rig.restart();
        for (const EntityInfo& info : entities) {
            const EntityInfo loaded = rig->info(info.description.address);
            QVERIFY(loaded.description == info.description && loaded.createdAt == info.createdAt);
            QCOMPARE(loaded.counts.bytes, info.counts.bytes);
        }
        const ReceivedMessage after = rig.receiveOne("t/subscriptions/s");
        QVERIFY(after.message == before.message && after.stamp.enqueuedTime == before.stamp.enqueuedTime);
        QCOMPARE(after.stamp.deliveryCount, 1);
    }

    void sequenceNumbersAreNeverUsedAgain()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("a"));
        rig.settle("q", rig.receiveOne("q"), Outcome::Complete);
        rig.restart();
        QCOMPARE(rig.send("q", note("b")), 2);
        rig.restart();
        rig.settle("q", rig.receiveOne("q"), Outcome::Complete);
        rig.restart();
        QCOMPARE(rig.send("q", note("c")), 3);
    }

    void aBacklogLargerThanTheCacheComesBackIntact()
    {
        Rig rig;
        rig.queue("q", {.maxMessageSizeInKilobytes = 102'400});
        QRandomGenerator random(1);
        std::vector<Message> sent;
        for (int index = 0; index < 600; ++index) {
            const qsizetype size = index == 300 ? 30 << 20 : random.bounded(100'000);
            sent.push_back({.messageId = QString::number(index),
                            .body = Body::fromData(QByteArray(size, static_cast<char>(index)))});
            rig.send("q", sent.back());
        }
        rig.settleDown();
        const auto received = rig.open("q", {engine::ReceiveMode::ReceiveAndDelete})->take();
        QVERIFY(std::ranges::equal(received, sent, {}, &ReceivedMessage::message));
        QCOMPARE(valueIn(rig, "SELECT (SELECT count(*) FROM chunks) + (SELECT count(*) FROM entries)"), 0);
    }

    void fanOutWritesTheBodyOnce()
    {
        Rig rig;
        rig.topic("t");
        rig.queue("q");
        for (int index = 0; index < 100; ++index) {
            const auto action = index % 2 == 0 ? std::optional(SqlExpression{"SET x = 1"}) : std::nullopt;
            rig.subscription(QString("t/subscriptions/%1").arg(index), {{"r", SqlExpression{"1=1"}, action}},
                             {.forwardTo = index % 3 == 0 ? "q" : ""});
        }
        rig.send("t", {.body = Body::fromData(QByteArray(200'000, 'x'))});
        QCOMPARE(rig.counts("q").active, 34);
        QVERIFY(valueIn(rig, "SELECT sum(length(bytes)) FROM chunks") < 220'000);
    }

    void deletingAnEntityLeavesNothingBehind()
    {
        Rig rig;
        rig.queue("q", {.requiresSession = true, .requiresDuplicateDetection = true});
        rig.send("q", inSession("m", "x"));
        auto holder = rig.openSession("q", "x");
        holder->take();
        rig->setSessionState({"q"}, "x", "state");
        rig.settleDown();
        rig->remove({"q"});
        holder.reset();
        for (const char* table : {"entities", "entries", "chunks", "sequence_numbers", "session_states", "seen_ids"}) {
            QCOMPARE(valueIn(rig, QString("SELECT count(*) FROM ") + table), 0);
        }
    }

    void spaceIsReusedAfterMessagesGo()
    {
        Rig rig;
        rig.queue("q");
        std::vector<qint64> sizes;
        while (sizes.size() < 6) {
            for (int index = 0; index < 300; ++index) {
                rig.send("q", {.body = Body::fromData(QByteArray(index * 50, 'x'))});
            }
            rig.restart();
            QCOMPARE(rig.open("q", {engine::ReceiveMode::ReceiveAndDelete})->take().size(), 300U);
            rig.restart();
            sizes.push_back(QFileInfo(fileOf(rig)).size());
        }
        QVERIFY(sizes.front() > 2'000'000);
        QCOMPARE(sizes.back(), sizes.front());
    }

    void onlyTheUserCanReadTheStore()
    {
#ifdef Q_OS_WIN
        QSKIP("Windows keeps the user's folder private with access lists, not with mode bits.");
#endif
        Rig rig;
        rig.queue("q");
        rig.settleDown();
        for (const QString& file : {fileOf(rig), fileOf(rig) + "-wal"}) {
            QVERIFY(QFile::exists(file) && !(QFile::permissions(file) & (QFile::ReadGroup | QFile::ReadOther)));
        }
    }

    void aSecondOwnerIsRefused()
    {
        const Rig rig;
        BUSBAR_REFUSED(InUse, store::openFolder(rig.folder()));
    }
};

BUSBAR_TEST(StoreTest);

} // namespace busbar::test

#include "store_test.moc"
