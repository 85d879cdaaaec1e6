#include "admin_client.h"
#include "support/paths.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QRegularExpression>
#include <QTest>
#include <QXmlStreamReader>

namespace busbar::http {

using test::AdminClient;

/// Compares answers with those that Azure gave in its SDKs' test recordings.
class AdminRecordedTest : public QObject {
    Q_OBJECT

    std::optional<test::RunningBroker> m_broker;
    std::optional<AdminClient> m_admin;

    static QByteArray recorded(const QString& name)
    {
        return test::contentsOf(test::referenceFile("recorded/" + name + ".xml"));
    }

    /// A line for each element, with its prefix, namespaces, attributes and text, less what differs between any two
    /// namespaces and moments.
    static QStringList outline(const QByteArray& xml)
    {
        static const QRegularExpression time(R"(\d{4}-\d\d-\d\dT[\d:.]+Z?)");
        static const QRegularExpression site(R"((https?|sb)://(localhost:\d+|[\w.-]+\.windows\.net))");
        static const QRegularExpression roundedNever(R"(P10675199D[\w.]+)");
        const QStringList worded{"name", "Name", "Detail", "subtitle", "generator", "SizeInBytes"};

        QStringList lines;
        for (QXmlStreamReader reader(xml); !reader.atEnd(); reader.readNext()) {
            if (reader.isStartElement()) {
                lines.append(reader.qualifiedName().toString());
                for (const QXmlStreamNamespaceDeclaration& space : reader.namespaceDeclarations()) {
                    lines.last() += QString(" xmlns:%1=%2").arg(space.prefix(), space.namespaceUri());
                }
                for (const QXmlStreamAttribute& attribute : reader.attributes()) {
                    lines.last() += QString(" %1=%2").arg(attribute.qualifiedName(), attribute.value());
                }
            } else if (reader.isCharacters() && !worded.contains(lines.last().section(' ', 0, 0)) &&
                       !reader.text().startsWith(u"uuid:")) {
                lines.last() += ' ' + reader.text().toString();
            }
        }
        return lines.replaceInStrings(time, "TIME")
            .replaceInStrings(site, "SITE")
            .replaceInStrings(roundedNever, "NEVER");
    }

    static QByteArray targetOf(const QByteArray& xml)
    {
        return QUrl(*atom::parseXml(xml).textOf(u"id")).toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority);
    }

    /// Makes the entities that the recordings were made under.
    void prepare(const QByteArray& target)
    {
        const Address parent =
            Address::parse(QUrl(target).path().section("/rules", 0, 0, QString::SectionCaseInsensitiveSeps));
        if (target.toLower().contains("/subscriptions")) {
            m_admin->create("Topic", '/' + parent.name.section('/', 0, 0).toUtf8());
        }
        if (target.toLower().contains("/rules")) {
            m_admin->create("Subscription", '/' + parent.path().toUtf8());
        }
    }

private slots:
    void initTestCase()
    {
        if (test::referenceFile("recorded").isEmpty()) {
            QSKIP("Azure's recorded responses are not here.");
        }
    }

    void init()
    {
        m_broker.emplace();
        m_admin.emplace(m_broker->port());
    }

    void anEntryComesBackAsAzureWroteIt_data()
    {
        QTest::addColumn<bool>("isGet");
        for (const char* name : {"queue-create-defaults", "queue-create-authorization-rule",
                                 "subscription-create-forwarding", "rule-sql-with-parameters", "rule-false"}) {
            QTest::newRow(name) << false;
        }
        for (const char* name : {"topic-get", "rule-correlation-with-action"}) {
            QTest::newRow(name) << true;
        }
    }

    void anEntryComesBackAsAzureWroteIt()
    {
        QFETCH(bool, isGet);
        const QByteArray azure = recorded(QTest::currentDataTag());
        const QByteArray target = targetOf(azure);
        prepare(target);
        m_admin->create("Topic", "/topic-1");

        const auto created = m_admin->request("PUT", target, azure);
        QCOMPARE(created.status, 201);
        const auto answer = isGet ? m_admin->get(target) : created;
        QCOMPARE(answer.header("Content-Type"), "application/atom+xml;type=entry;charset=utf-8");
        QCOMPARE(outline(answer.body), outline(azure));
    }

    void anEmptyDescriptionGetsAzuresDefaults()
    {
        const QByteArray queue = recorded("queue-create-defaults");
        QCOMPARE(outline(m_admin->create("Queue", targetOf(queue)).body), outline(queue));
        const QByteArray topic = recorded("topic-get");
        m_admin->create("Topic", targetOf(topic));
        QCOMPARE(outline(m_admin->get(targetOf(topic)).body), outline(topic));
    }

    /// Azure repeats or moves the elements that these requests sent out of order, so only the set is compared.
    void misplacedElementsAreStillRead()
    {
        const auto sorted = [](const QByteArray& xml) {
            QStringList lines = outline(xml);
            lines.removeDuplicates();
            lines.sort();
            return lines;
        };
        // Azure took sessions and a forward together only because it overlooked the forward.
        const QByteArray forwarding =
            recorded("queue-create-forwarding-partitioned").replace("Session>true", "Session>false");
        m_admin->create("Queue", "/aghadh");
        const QByteArray sent = QByteArray(forwarding).replace("49152", "3072");
        QCOMPARE(sorted(m_admin->request("PUT", targetOf(forwarding), sent).body), sorted(forwarding));

        QByteArray counted = recorded("queue-get-runtime-counts");
        const QByteArray target = targetOf(counted);
        m_admin->create("Queue", target);
        QCOMPARE(m_admin->request("PUT", target, recorded("queue-update-echo"), {{"If-Match", "*"}}).status, 200);
        counted.replace("MessageCount>1<", "MessageCount>0<").replace("MessageCount>3<", "MessageCount>0<");
        QCOMPARE(sorted(m_admin->get(target).body), sorted(counted));
    }

    void aFeedComesAsAzureWroteIt_data()
    {
        QTest::addColumn<QByteArray>("kind");
        QTest::addColumn<QByteArray>("path");
        QTest::newRow("queue-feed-empty") << QByteArray() << QByteArray();
        QTest::newRow("subscription-feed") << QByteArray("Subscription") << QByteArray("/dkoamv/subscriptions/cxqplc");
        QTest::newRow("rule-feed-true") << QByteArray("Rule")
                                        << QByteArray("/topic-13/subscriptions/subscription/rules/rule87659");
    }

    void aFeedComesAsAzureWroteIt()
    {
        QFETCH(QByteArray, kind);
        QFETCH(QByteArray, path);
        if (!kind.isEmpty()) {
            prepare(path);
            QCOMPARE(m_admin->create(kind, path).status, 201);
        }
        const QByteArray azure = recorded(QTest::currentDataTag());
        const auto answer = m_admin->get(targetOf(azure));
        QCOMPARE(answer.header("Content-Type"), "application/atom+xml;type=feed;charset=utf-8");
        QCOMPARE(outline(answer.body), outline(azure));
    }

    /// The recording's descriptions are too old to compare.
    void aPageLinksAsAzuresDoes()
    {
        for (const char* path : {"/1sbqueue7", "/2sbqueue8", "/3sbqueue9", "/4sbqueue10"}) {
            m_admin->create("Queue", path);
        }
        const QRegularExpression envelope("^(feed|entry|id|title|link) ");
        const QByteArray azure = recorded("queue-feed-next-link");
        QCOMPARE(outline(m_admin->get(targetOf(azure)).body).filter(envelope), outline(azure).filter(envelope));
    }

    void theNamespaceIsDescribedAsAzuresIs()
    {
        QByteArray azure = recorded("namespace-info");
        const QByteArray answer = m_admin->get(targetOf(azure)).body;
        QCOMPARE(outline(answer), outline(azure.replace(">servicebustestaweyco6xnr<", ">localhost<")));
    }

    void whatIsNotThereIsAFeed()
    {
        for (const char* path :
             {"/none", "/none/subscriptions", "/none/subscriptions/s", "/none/subscriptions/s/rules/r"}) {
            const auto answer = m_admin->get(path);
            QCOMPARE(answer.status, 200);
            QCOMPARE(outline(answer.body), outline(recorded("not-found-200-feed")));
        }
    }

    void errorsHaveAzuresFormAndSubcodes()
    {
        m_admin->create("Topic", "/t");
        const std::map<QString, test::HttpResponse> answers{
            {"error-400-lock-duration", m_admin->create("Queue", "/q", "<LockDuration>P25D</LockDuration>")},
            {"error-401-bad-token", m_admin->get("/$Resources/queues", {{"Authorization", test::sasToken("wrong")}})},
            {"error-404-subscription", m_admin->get("/t/subscriptions/none")},
            {"error-409-queue-exists", m_admin->create("Queue", "/t")},
        };
        const QRegularExpression form(
            R"(<Detail>(SubCode=\d+\. )?.* TrackingId:[-\w]+, SystemTracker:\S+, Timestamp:[-\dT:]{19}</Detail>)",
            QRegularExpression::DotMatchesEverythingOption);
        for (const auto& [name, answer] : answers) {
            QCOMPARE(answer.header("Content-Type"), "application/xml; charset=utf-8");
            QCOMPARE(outline(answer.body), outline(recorded(name)));
            QCOMPARE(QString::number(answer.status), name.section('-', 1, 1));
            QVERIFY(form.match(answer.body).hasMatch());
            QCOMPARE(form.match(answer.body).captured(1), form.match(recorded(name)).captured(1));
        }
    }
};

BUSBAR_TEST(AdminRecordedTest);

} // namespace busbar::http

#include "admin_recorded_test.moc"
