#include "model/data_folder.h"
#include "model/json.h"
#include "store/folders.h"
#include "support/http_client.h"
#include "support/registry.h"
#include "support/rig.h"
#include "support/running_broker.h"

namespace busbar::test {

using namespace std::chrono_literals;

namespace {

constexpr const char* storedSubscription = "t/subscriptions/s";

void openFormat(Rig& rig, int format)
{
    rig.stop();
    writeFolder(rig.folder(), folderOfFormat(format));
    rig.restart();
    rig.restart(); // From what the upgrade left.
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

    static void addFormatsWithDocuments()
    {
        QTest::addColumn<int>("format");
        QTest::newRow("2") << 2;
        QTest::newRow("3") << 3;
    }

private slots:
    void formatOneOpensWhole()
    {
        Rig rig;
        openFormat(rig, 1);

        QVERIFY(rig->clock().offset() == 1h);
        const EntityDescription topic = rig->info({"t"}).description;
        QVERIFY(topic.settings.defaultMessageTimeToLive == 48h && topic.settings.maxDeliveryCount == 10);
        QCOMPARE(topic.accessPolicies.at(0).secondaryKey, "two");
        QCOMPARE(topic.ruleTests.at(0).name, "test");
        QCOMPARE(rig.send("t", note("deferred")), 0); // A duplicate.

        const auto waiting = rig.peek(storedSubscription);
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
        const ReceivedMessage due = rig.peek(storedSubscription).at(2);
        QCOMPARE(due.message.messageId.value(), "scheduled");
        QCOMPARE(due.stamp.sequenceNumber, 4);
    }

    void entitiesAndMessagesOpenWhole_data() { addFormatsWithDocuments(); }
    void entitiesAndMessagesOpenWhole()
    {
        const QFETCH(int, format);
        Rig rig(parseTime("2027-01-02T14:00:00Z")); // Just before the folders were written.
        openFormat(rig, format);

        QVERIFY(rig->clock().offset() == 1h + 30s);
        QCOMPARE(readKeys(rig.folder()).value().secondary, "fixture-secondary");
        const EntityDescription topic = rig->info({"t"}).description;
        QCOMPARE(topic.accessPolicies.at(0).secondaryKey, "two");
        QCOMPARE(topic.ruleTests.at(0).name, "test");
        QCOMPARE(rig.send("t", note("dead")), 0); // A duplicate.
        QCOMPARE(rig.send("emptied", note("third")), 3);

        const auto waiting = rig.peek(storedSubscription);
        QCOMPARE(idsOf(waiting), QStringList({"resubmitted", "deferred"}));
        QCOMPARE(waiting[0].message.body.content(), "resubmitted");
        QCOMPARE(propertyOf(waiting[0], u"n"), "2");
        QCOMPARE(propertyOf(waiting[0], deadLetterReasonProperty), "absent");
        QVERIFY(waiting[1].stamp.state == MessageState::Deferred && waiting[1].stamp.timeToLive == 48h);
        QCOMPARE(waiting[1].stamp.deliveryCount, 1);
        QCOMPARE(propertyOf(rig.peek("t/subscriptions/s/$deadletterqueue").at(0), deadLetterReasonProperty), "bad");
        QCOMPARE(rig.peek("errors").at(0).stamp.deadLetterSource, "chats");

        const auto holder = rig.openSession("chats", {});
        QCOMPARE(idsOf(holder->take()), QStringList{"hello"});
        QCOMPARE(rig->sessionState({"chats"}, "x").value(), "state");
        rig.advance(12h);
        QCOMPARE(idsOf(rig.peek(storedSubscription)).last(), "scheduled");
    }

    void blobsAndFlowsOpenWhole_data() { addFormatsWithDocuments(); }
    void blobsAndFlowsOpenWhole()
    {
        const QFETCH(int, format);
        const QTemporaryDir folder;
        writeFolder(folder.path(), folderOfFormat(format));
        RunningBroker broker(host::Options{.dataFolder = folder.path(), .ports = {0}});
        HttpClient client(broker.port());
        const auto api = [&](const QByteArray& route) {
            return client.get("/_busbar/" + route, {{"Authorization", "Bearer fixture-primary"}}).body;
        };
        QCOMPARE(parseJson(api("pubsub")).at("settings").at("claimCheckBytes").get<int>(), 500);

        // The message keeps the blob. Its link's signature must still be known, whatever has become of its time.
        QCOMPARE(api("blob?path=inbox/a.txt"), "content of the blob");
        const QUrl link(fromJson<QString>(parseJson(api("peek/errors")).at("messages").at(1).at("body")));
        const HttpResponse followed =
            client.get(link.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority), {{"Authorization", ""}});
        QVERIFY2(followed.status == 200 || followed.body.contains("The URL expired"), followed.body);

        // One run had ended, and the other was in its delay.
        QTRY_COMPARE_WITH_TIMEOUT(broker.info("done").counts.active, 2, 60'000);
        QCOMPARE(parseJson(api("flows/passing/runs")).at("runs").size(), 2U);
    }
};

BUSBAR_TEST(FormatsTest);

} // namespace busbar::test

#include "formats_test.moc"
