#include "blobs/store.h"
#include "support/program.h"
#include "support/pubsub_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QTest>

namespace busbar::blobs {

using namespace std::chrono_literals;
using test::errorCodeOf;
using test::HttpResponse;

class BlobStoreTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;
    std::optional<test::RunningBroker> m_broker;
    std::optional<test::HttpClient> m_client;

    void start()
    {
        host::Options options = test::RunningBroker::defaults();
        options.dataFolder = m_folder->path();
        m_broker.reset();
        m_broker.emplace(options);
        m_client.emplace(m_broker->port());
    }

    static QByteArray targetIn(const HttpResponse& response, const char* member = "url")
    {
        const QByteArray url = QByteArray::fromStdString(parseJson(response.body).at(member));
        return url.mid(url.indexOf("/blobs/"));
    }

    QByteArray upload(const QByteArray& path, const QByteArray& content = "content")
    {
        return targetIn(m_client->request("PUT", "/blobs/" + path, content, {{"Content-Type", "text/html"}}));
    }

    HttpResponse follow(const QByteArray& target, const QByteArray& method = "GET", const QByteArray& body = {})
    {
        return m_client->request(method, target, body, {{"Authorization", ""}});
    }

    qsizetype fileCount() const { return QDir(m_folder->filePath("blobs")).entryList(QDir::Files).size(); }

    /// After the store has had its turn to remove it.
    bool exists(const QString& path)
    {
        m_client->get("/health");
        m_client->get("/health");
        return m_broker->withHost(
            [&](host::Host& host) { return host.blobs().find(BlobName::parse(path)).has_value(); });
    }

private slots:
    void init()
    {
        m_folder.emplace();
        start();
    }

    void cleanup() { m_broker.reset(); }

    void aSignedLinkReadsTheBlobUntilItExpires()
    {
        const QByteArray link = upload("Inbox/2027/a%20%22b%25+%C3%A9%3F.html?validFor=1h");
        start();
        const HttpResponse blob = follow(link);
        QCOMPARE(blob.body, "content");
        QCOMPARE(blob.header("Content-Type"), "text/html");
        QVERIFY(blob.header("Content-Security-Policy").startsWith("sandbox"));
        QCOMPARE(m_client->get(link, {{"x-ms-range", "bytes=3-99"}}).body, "tent");
        QCOMPARE(m_client->get(link, {{"Range", "bytes=7-"}}).status, 416);

        m_broker->advanceClock(1h);
        QCOMPARE(errorCodeOf(follow(link)), "403 AuthenticationFailed");
        QTRY_COMPARE_WITH_TIMEOUT(fileCount(), 0, 60'000);
    }

    void aLinkOpensNothingElse()
    {
        const QByteArray link = upload("inbox/a");
        upload("inbox/b");
        for (const QByteArray& changed :
             {QByteArray(link).replace("inbox/a", "inbox/b"), QByteArray(link).replace("se=2", "se=3"),
              QByteArray(link).replace("sp=r", "sp=w"), link.chopped(1), link.left(link.indexOf('?'))}) {
            QCOMPARE(follow(changed).status, 403);
        }
        QCOMPARE(follow(link, "PUT", "changed").status, 403);
        QCOMPARE(follow(QByteArray(link).replace("sp=r", "sp=w"), "PUT", "changed").status, 403);
        QCOMPARE(follow(link, "DELETE").status, 405);
        QCOMPARE(follow("/blobs/inbox/a", "PUT", "changed").status, 401);
        QCOMPARE(follow(link).body, "content");
    }

    void anUploadLinkMayComeFirst()
    {
        const HttpResponse links = m_client->request("POST", "/blobs/inbox/later");
        QCOMPARE(errorCodeOf(follow(targetIn(links))), "404 BlobNotFound");
        QCOMPARE(follow(targetIn(links, "uploadUrl"), "PUT", "first").status, 201);
        QCOMPARE(follow(targetIn(links, "uploadUrl"), "PUT", "second").status, 201);
        QCOMPARE(follow(targetIn(links, "uploadUrl") + "&comp=block", "PUT", "part").status, 400);
        QCOMPARE(follow(targetIn(links)).body, "second");
        QTRY_COMPARE_WITH_TIMEOUT(fileCount(), 1, 60'000);
    }

    void refusesBadNamesAndSizes()
    {
        for (const char* path : {"inbox/%2E%2E/x", "inbox/a%00b", "in_box/a", "%2E%2E/a", "inbox/a?validFor=0s"}) {
            QCOMPARE(errorCodeOf(m_client->request("PUT", QByteArray("/blobs/") + path, "x")), "400 InvalidRequest");
        }
        QCOMPARE(m_client->request("PUT", "/blobs/inbox/a", "", {{"Content-Length", "104857601"}}).status, 413);
        QCOMPARE(fileCount(), 0);
    }

    void entitiesBelowBlobsKeepTheirPaths()
    {
        m_broker->create({EntityKind::Topic, {"blobs"}});
        m_broker->create({EntityKind::Subscription, {"blobs", "all"}, {}, {Rule::matchAll()}});
        m_broker->create({EntityKind::Queue, {"blobs/in/box"}});
        QVERIFY(m_client->get("/blobs/subscriptions/all").body.contains("SubscriptionDescription"));
        QVERIFY(m_client->get("/blobs/in/box?api-version=2021-05").body.contains("QueueDescription"));
        QCOMPARE(m_client->request("POST", "/blobs/in/box/messages", "hello").status, 201);
    }

    void aClaimCheckGoesWithItsLastMessage()
    {
        std::optional<test::PubSubClient> pubSub(std::in_place, m_broker->ownerConnectionString());
        pubSub->subscribe("One");
        pubSub->subscribe("Two");
        const QByteArray content = test::variedBytes(300'000);
        pubSub->publish(content, {{"MessageId", "1"}});
        pubSub->publish(content, {{"MessageId", "1"}});
        QTRY_COMPARE_WITH_TIMEOUT(fileCount(), 1, 60'000);

        pubSub->receive("One", "&deleteOnReceive=true");
        Json second = pubSub->receive("Two").at(0);
        pubSub->post(
            "Acknowledge",
            {{"Subscription", "Two"}, {"LockToken", second["LockToken"]}, {"AcknowledgementType", "DeadLetter"}});
        start();
        m_broker->advanceClock(365 * 24h);
        m_broker->withEngine([](engine::Engine& engine) { engine.resubmit({"PubSubRouter", "Two"}, {1}); });
        pubSub.emplace(m_broker->ownerConnectionString());
        QVERIFY(test::contentOf(pubSub->receive("Two").at(0)) == content);

        m_broker->withEngine([](engine::Engine& engine) { engine.remove({"PubSubRouter"}); });
        QTRY_COMPARE_WITH_TIMEOUT(fileCount(), 0, 60'000);
    }

    void aMessageWithALinkKeepsTheBlobPastItsExpiry()
    {
        m_broker->create({EntityKind::Queue, {"orders"}});
        const QByteArray url = "http://localhost" + upload("inbox/a%20b");
        m_client->request("POST", "/orders/messages", printJson({{"SasUri", url.toStdString()}}).replace("/", "\\/"));
        m_broker->advanceClock(8 * 24h);
        QVERIFY(exists("inbox/a b"));
        QCOMPARE(m_client->get("/_busbar/blob?path=inbox/a%20b").body, "content");

        m_broker->withEngine([](engine::Engine& engine) { engine.reset(); });
        QTRY_COMPARE_WITH_TIMEOUT(fileCount(), 0, 60'000);
        QCOMPARE(m_client->get("/_busbar/blob?path=inbox/a%20b").status, 404);
    }

    void aKillDuringAnUploadLeavesTheOldBlobOrTheNew()
    {
        m_broker.reset();
        std::optional<test::Program> program(std::in_place);
        m_client.emplace(*ConnectionString::parse(program->serve({"--data", m_folder->path()})).port);
        const QByteArray link = upload("inbox/a");
        const QByteArray large = test::variedBytes(32 << 20);
        const quint16 port = *findRunningBroker(m_folder->path())->port;
        const auto uploading = std::async(std::launch::async, [&] {
            test::HttpClient(port).request("PUT", "/blobs/inbox/a", large); // It throws, unless the kill comes late.
        });
        while (fileCount() < 2 && uploading.wait_for(1ms) != std::future_status::ready) {
        }
        program.reset();

        start();
        const QByteArray content = follow(link).body;
        QVERIFY(content == "content" || content == large);
        QCOMPARE(fileCount(), 1);
    }

    void inMemoryItTouchesNoFolder()
    {
        const QTemporaryDir everywhere;
        test::Program program;
        program.setVariable("XDG_DATA_HOME", everywhere.path());
        program.setVariable("TMPDIR", everywhere.path());
        program.process().setWorkingDirectory(everywhere.path());
        m_client.emplace(*ConnectionString::parse(program.serve({"--memory"})).port);
        QCOMPARE(follow(upload("inbox/a")).body, "content");
        QVERIFY(QDir(everywhere.path()).isEmpty());
    }
};

BUSBAR_TEST(BlobStoreTest);

} // namespace busbar::blobs

#include "blob_store_test.moc"
