#include "store/database.h"
#include "store/open.h"
#include "support/paths.h"
#include "support/registry.h"
#include "support/rig.h"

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

    /// The file was written by the first release, and is never to be regenerated.
    void formatOneOpensWhole()
    {
        Rig rig;
        rig.stop();
        QFile::remove(fileOf(rig));
        QVERIFY(QFile::copy(sourceFile("tests/store/format-1.db"), fileOf(rig)));
        rig.restart();

        QVERIFY(rig->clock().offset() == 1h);
        const EntityDescription topic = rig->info({"t"}).description;
        QVERIFY(topic.settings.defaultMessageTimeToLive == 48h && topic.settings.maxDeliveryCount == 10);
        QCOMPARE(topic.accessPolicies.at(0).secondaryKey, "two");
        QCOMPARE(topic.ruleTests.at(0).name, "test");
        QCOMPARE(rig.send("t", note("deferred")), 0); // A duplicate.

        const QString subscription = "t/subscriptions/s";
        const auto waiting = rig.peek(subscription);
        QCOMPARE(idsOf(waiting), QStringList({"deferred", "resubmitted"}));
        QVERIFY(waiting[0].stamp.state == MessageState::Deferred && waiting[0].stamp.timeToLive == 48h);
        QCOMPARE(waiting[0].stamp.deliveryCount, 1);
        QVERIFY(waiting[1].message.properties == (Properties{{"n", qint32(2)}, {"RuleName", QString("r")}}));
        QCOMPARE(waiting[1].message.body.content(), "resubmitted");
        const ReceivedMessage forwarded = rig.peek("errors").at(0);
        QCOMPARE(forwarded.stamp.deadLetterSource, "chats");
        QCOMPARE(propertyOf(forwarded, deadLetterReasonProperty), "bad");

        const auto holder = rig.openSession("chats", {});
        QCOMPARE(idsOf(holder->take()), QStringList{"hello"});
        QCOMPARE(rig->sessionState({"chats"}, "x").value(), "state");
        rig.advance(1h);
        const ReceivedMessage due = rig.peek(subscription).at(2);
        QCOMPARE(due.message.messageId.value(), "scheduled");
        QCOMPARE(due.stamp.sequenceNumber, 4);
    }

    void onlyTheUserCanReadTheStore()
    {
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

    void aFileThatIsNotOursIsLeftAsItWas_data()
    {
        QTest::addColumn<QString>("damage");
        QTest::addColumn<QString>("cause");
        QTest::newRow("newer") << "PRAGMA user_version = 99" << "a newer Busbar";
        QTest::newRow("foreign") << "PRAGMA application_id = 7" << "not a Busbar store";
        QTest::newRow("entries") << "UPDATE entries SET records = x'5000ff'" << "damaged";
        QTest::newRow("entities") << "UPDATE entities SET json = '{'" << "damaged";
    }

    void aFileThatIsNotOursIsLeftAsItWas()
    {
        const QFETCH(QString, damage);
        const QFETCH(QString, cause);
        Rig rig;
        rig.queue("q");
        rig.send("q", note("m"));
        valueIn(rig, damage);
        const QByteArray before = contentsOf(fileOf(rig));
        const Error error = errorThrownBy([&] { rig.restart(); });
        QVERIFY2(error.kind() == ErrorKind::Storage && error.message().contains(cause), error.what());
        rig.stop();
        QVERIFY(contentsOf(fileOf(rig)) == before);
    }

    void missingBytesAreAnErrorNotAnEmptyMessage()
    {
        Rig rig;
        rig.queue("q");
        rig.send("q", note("m"));
        valueIn(rig, "DELETE FROM chunks");
        rig.restart();
        BUSBAR_REFUSED(Storage, rig.peek("q"));
        const auto inbox = rig.open("q");
        QVERIFY(inbox->take().empty() && inbox->closedBy.value().kind() == ErrorKind::Storage);
    }
};

BUSBAR_TEST(StoreTest);

} // namespace busbar::test

#include "store_test.moc"
