#include "atom/envelope.h"
#include "atom/responses.h"
#include "remote_shop.h"
#include "support/paths.h"
#include "support/registry.h"

#include <QDir>
#include <QTcpServer>

using namespace busbar;
using namespace std::chrono_literals;
using client::Namespace;

namespace {

/// Answers a client's requests, in turn, with what Azure once answered.
class Playback : public QObject, public test::Caller {
public:
    struct Recording {
        QString file;
        int status = 200;
    };

    Playback(QSet<QString>& played, std::deque<Recording> recordings) : m_played(played), m_left(std::move(recordings))
    {
        QVERIFY(m_server.listen(QHostAddress::LocalHost));
        connect(&m_server, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* socket = m_server.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] { read(*socket); });
        });
        ConnectionString address = ConnectionString::emulator();
        address.host = "127.0.0.1";
        address.port = m_server.serverPort();
        m_remote = client::connectRemote({address}, test::quickTiming);
        m_remote->setReadOnly(false);
        space = m_remote.get();
    }

    const QList<QByteArray>& requests() const { return m_requests; }

private:
    void read(QTcpSocket& socket)
    {
        const QByteArray request = socket.peek(socket.bytesAvailable());
        if (!request.endsWith(request.startsWith("PUT") ? "</entry>" : "\r\n\r\n")) {
            return;
        }
        m_requests << socket.readAll();
        if (m_left.empty()) {
            socket.abort();
            return;
        }
        const auto [file, status] = m_left.front();
        m_left.pop_front();
        m_played << file;
        const QByteArray body = test::contentsOf(test::referenceFile("recorded/" + file));
        socket.write(QString("HTTP/1.1 %1 X\r\nContent-Length: %2\r\n\r\n").arg(status).arg(body.size()).toUtf8() +
                     body);
    }

    QSet<QString>& m_played;
    std::deque<Recording> m_left;
    QList<QByteArray> m_requests;
    QTcpServer m_server;
    std::unique_ptr<client::RemoteNamespace> m_remote;
};

} // namespace

class RemoteRecordedTest : public QObject {
    Q_OBJECT

private:
    using Infos = std::vector<EntityInfo>;
    const Address m_queue{"queue"};
    QSet<QString> m_played;

    EntityInfo entityIn(const QString& file)
    {
        return Playback(m_played, {{file}}).ask<EntityInfo>(&Namespace::entity, m_queue);
    }

private slots:
    void initTestCase()
    {
        if (test::referenceFile("recorded/SOURCES.md").isEmpty()) {
            QSKIP("The recordings of Azure are not here.");
        }
    }

    void readsQueuesAndTopics()
    {
        QCOMPARE(entityIn("queue-create-defaults.xml").description, (EntityDescription{EntityKind::Queue, {"rtofdk"}}));

        const EntityInfo counted = entityIn("queue-get-runtime-counts.xml");
        QCOMPARE(counted.counts, (EntityCounts{.active = 1, .scheduled = 1, .deadLetters = 1, .bytes = 444}));
        QCOMPARE(isoTime(counted.createdAt).first(21), "2020-07-31T23:07:40.8");
        QVERIFY(counted.accessedAt);

        const EntitySettings partitioned = entityIn("queue-create-forwarding-partitioned.xml").description.settings;
        QCOMPARE(partitioned.maxSizeInMegabytes, 3072);
        QCOMPARE(partitioned.forwardTo, "aghadh");

        const EntityDescription guarded = entityIn("queue-create-authorization-rule.xml").description;
        QCOMPARE(guarded.accessPolicies, (std::vector<AccessPolicy>{{"test-rule", Right::Send}}));
        QCOMPARE(guarded.settings.defaultMessageTimeToLive, never);

        const EntityInfo topic = entityIn("topic-get.xml");
        QCOMPARE(topic.description, (EntityDescription{EntityKind::Topic, {"test_topic"}}));
        QVERIFY(!topic.accessedAt);
    }

    void followsPagesToTheirEnd()
    {
        const Playback azure(m_played,
                             {{"queue-feed-next-link.xml"}, {"queue-feed-empty.xml"}, {"queue-feed-empty.xml"}});
        const auto queues = azure.ask<Infos>(&Namespace::entities);
        QCOMPARE(queues.size(), 2U);
        QCOMPARE(queues.front().description.address.name, "2sbqueue8");
        QVERIFY2(azure.requests().at(1).startsWith("GET /$Resources/queues?api-version=2021-05&$skip=2&$top=100 "),
                 azure.requests().at(1));
    }

    void readsSubscriptionsAndTheirRules()
    {
        const Playback one(m_played, {{"subscription-create-forwarding.xml"}, {"rule-feed-true.xml"}});
        const EntityDescription forwarding = one.ask<EntityInfo>(&Namespace::entity, Address{"t", "s"}).description;
        QCOMPARE(forwarding.settings.forwardTo, "topic-1");
        QCOMPARE(forwarding.rules.front(), Rule::matchAll());

        // A dry run reads the source, and then the whole of the topic that it would send to.
        const Playback family(
            m_played,
            {{"queue-create-defaults.xml"}, {"topic-get.xml"}, {"subscription-feed.xml"}, {"rule-feed-true.xml"}});
        const ActionRequest nothing{MessageSelection::of({}), {ActionKind::Copy, Address{"test_topic"}}, {}, true};
        QCOMPARE(family.act(m_queue, nothing).done.total(), 0);
        QVERIFY(family.requests().at(3).startsWith("GET /test_topic/Subscriptions/cxqplc/Rules?"));
    }

    /// The client lists rules and never asks for one, so these go to its reader directly.
    void readsEveryKindOfRule()
    {
        const auto ruleIn = [this](const QString& file) {
            m_played << file;
            return atom::readRuleEntry(
                atom::readResponse(200, test::contentsOf(test::referenceFile("recorded/" + file)), {}));
        };
        QCOMPARE(ruleIn("rule-false.xml"), (Rule{"sbrule4", SqlExpression{"1=0"}}));
        QCOMPARE(std::get<SqlExpression>(ruleIn("rule-sql-with-parameters.xml").filter).parameters,
                 (Properties{{"@param1", QString("str1")}, {"@param2", qint32(1)}}));
        const Rule correlation = ruleIn("rule-correlation-with-action.xml");
        QVERIFY(std::get<CorrelationFilter>(correlation.filter).pattern.properties.size() > 3);
        QVERIFY(correlation.action && correlation.createdAt > Time());
    }

    void readsTheTier()
    {
        m_played << "namespace-info.xml";
        const QByteArray body = test::contentsOf(test::referenceFile("recorded/namespace-info.xml"));
        QCOMPARE(atom::readTier(atom::readResponse(200, body, {})), "Standard");
    }

    void anUpdateIsWrittenAsAzureNeedsItAndItsEchoIsNotBelieved()
    {
        const Playback azure(
            m_played,
            {{"queue-create-forwarding-partitioned.xml"}, {"queue-update-echo.xml"}, {"queue-get-runtime-counts.xml"}});
        const EntitySettings settings{
            .forwardTo = "next", .maxSizeInMegabytes = 3072, .enablePartitioning = true, .userMetadata = "m"};
        QCOMPARE(azure.ask<EntityInfo>(&Namespace::updateSettings, m_queue, EntityKind::Queue, settings).counts.active,
                 1);

        const QByteArray put = azure.requests().at(1);
        QVERIFY(put.toLower().contains("\r\nif-match: *\r\n"));
        QVERIFY(put.toLower().contains("\r\nservicebussupplementaryauthorization: sharedaccesssignature "));
        const atom::Element entry = atom::parseXml(put.sliced(put.indexOf("<entry")));
        QStringList names;
        std::ranges::transform(atom::contentOf(entry).children, std::back_inserter(names), &atom::Element::name);
        QCOMPARE(names.join(' '),
                 "LockDuration MaxSizeInMegabytes RequiresDuplicateDetection RequiresSession "
                 "DeadLetteringOnMessageExpiration DuplicateDetectionHistoryTimeWindow MaxDeliveryCount "
                 "EnableBatchedOperations AuthorizationRules Status ForwardTo UserMetadata "
                 "EnablePartitioning EnableExpress");
        QCOMPARE(atom::contentOf(entry).textOf(u"ForwardTo"), "sb://127.0.0.1/next");
        QCOMPARE(atom::contentOf(entry).textOf(u"MaxSizeInMegabytes"), "49152");
    }

    void readsRefusals()
    {
        const auto refusalIn = [this](const QString& file, int status) {
            return Playback(m_played, {{file, status}}).refusal<EntityInfo>(&Namespace::entity, m_queue);
        };
        QCOMPARE(refusalIn("not-found-200-feed.xml", 200).kind(), ErrorKind::EntityNotFound);
        QCOMPARE(refusalIn("error-404-subscription.xml", 404).kind(), ErrorKind::EntityNotFound);
        QCOMPARE(refusalIn("error-409-queue-exists.xml", 409).kind(), ErrorKind::EntityExists);
        QCOMPARE(refusalIn("error-401-bad-token.xml", 401).kind(), ErrorKind::Unauthorized);
        const Error invalid = refusalIn("error-400-lock-duration.xml", 400);
        QCOMPARE(invalid.kind(), ErrorKind::InvalidArgument);
        QVERIFY2(invalid.message().startsWith("The supplied lock time") && !invalid.message().contains("TrackingId"),
                 invalid.what());
    }

    void aThrottledAdministrationCallIsRepeated()
    {
        const Playback azure(
            m_played, {{"error-409-queue-exists.xml", 503}, {"error-409-queue-exists.xml", 429}, {"topic-get.xml"}});
        QCOMPARE(azure.ask<EntityInfo>(&Namespace::entity, m_queue).description.kind, EntityKind::Topic);
    }

    void everyRecordingHasBeenRead()
    {
        const QStringList files = QFileInfo(test::referenceFile("recorded/SOURCES.md")).dir().entryList({"*.xml"});
        QCOMPARE(m_played, QSet<QString>(files.begin(), files.end()));
    }
};

BUSBAR_TEST(RemoteRecordedTest);

#include "remote_recorded_test.moc"
