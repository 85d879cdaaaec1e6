#include "samples.h"
#include "shop_client.h"
#include "support/program.h"
#include "support/registry.h"

using namespace busbar;
using namespace std::chrono_literals;
using client::MessageTools;
using client::Namespace;
using test::Messages;

/// What users report of other tools' resubmits, one test each.
class DeadLetterRepairTest : public QObject {
    Q_OBJECT

private:
    const Address m_topic{"events"};
    const Address m_billing{"events", "billing"};
    const Address m_audit{"events", "audit"};
    std::unique_ptr<test::ShopClient> m_shop;

    Topology eventsTopology() const
    {
        const std::vector<Rule> rules{{"wanted", SqlExpression{"NOT EXISTS(unwanted)"}}};
        return {{{EntityKind::Topic, m_topic, {.requiresDuplicateDetection = true}},
                 {EntityKind::Subscription, m_billing, {}, rules},
                 {EntityKind::Subscription, m_audit, {}, rules}}};
    }

    void deadLetter(const std::vector<Message>& messages, const QString& reason = "Broken")
    {
        m_shop->send(m_topic, messages);
        m_shop->act(m_billing, {}, {.kind = ActionKind::DeadLetter, .reason = reason, .description = "Why"});
    }

    static std::vector<Message> numbered(int count)
    {
        std::vector<Message> messages;
        messages.reserve(count);
        for (int number = 0; number < count; ++number) {
            messages.push_back({.messageId = QString::number(number), .properties = {{"region", QString("eu")}}});
        }
        return messages;
    }

    static QStringList idsIn(Namespace& space, const Address& source)
    {
        QStringList ids;
        for (qint64 from = 0;;) {
            const auto page = test::ask<Messages>(space, &Namespace::peek, source, from, 250);
            if (page.empty()) {
                return ids;
            }
            for (const ReceivedMessage& received : page) {
                ids += *received.message.messageId;
            }
            from = page.back().stamp.sequenceNumber + 1;
        }
    }

    /// Each way back. Those that edit a message change only its subject.
    static void addWaysBack()
    {
        QTest::addColumn<QString>("way");
        for (const char* way : {"unchanged", "SQL action", "edited", "through the topic"}) {
            QTest::newRow(way) << way;
        }
    }

    /// Dead-letters the message, brings it back, and returns what the subscription then holds.
    ReceivedMessage afterRoundTrip(const Message& message)
    {
        QFETCH(const QString, way);
        deadLetter({message});
        const ReceivedMessage dead = m_shop->peek(m_billing.deadLetters()).at(0);
        MessageAction action{ActionKind::Resubmit};
        if (way == "SQL action") {
            action.sqlAction = "SET sys.Label = 'mended'";
        } else if (way == "edited") {
            action.replacement = dead.message;
            action.replacement->subject = "mended";
        } else if (way == "through the topic") {
            action.kind = ActionKind::ResubmitThroughTopic;
            m_shop->broker.advanceClock(11min); // Past the window of duplicate detection.
        }
        m_shop->act(m_billing, MessageSelection::of({dead.stamp.sequenceNumber}), action);
        return m_shop->peek(m_billing).at(0);
    }

private slots:
    void init()
    {
        m_shop = std::make_unique<test::ShopClient>();
        m_shop->ask<ApplyReport>(&Namespace::apply, eventsTopology());
    }

    void cleanup() { m_shop.reset(); }

    void propertiesKeepTheirTypes_data() { addWaysBack(); }
    void propertiesKeepTheirTypes()
    {
        const Properties properties = test::propertiesOfEveryType();
        QCOMPARE(std::ssize(properties), valueTypeNames().size());
        QCOMPARE(afterRoundTrip({.messageId = "m", .properties = properties}).message.properties, properties);
    }

    void binaryAndGzipBodiesKeepTheirBytes_data() { addWaysBack(); }
    void binaryAndGzipBodiesKeepTheirBytes()
    {
        const QByteArray gzipThenBinary =
            QByteArray::fromHex("1f8b0800000000000003cb48cdc9c9070086a6103605000000fffe00c3");
        const Message message{.messageId = "m", .contentType = "text/plain", .body = Body::fromData(gzipThenBinary)};
        QCOMPARE(afterRoundTrip(message).message.body, message.body);
    }

    void anXmlDeclarationIsNotRewritten_data() { addWaysBack(); }
    void anXmlDeclarationIsNotRewritten()
    {
        const QByteArray xml = "\xEF\xBB\xBF<?xml version='1.0'  encoding='utf-16'?>\r\n<a  b = 'c'></a>\r\n";
        const Message message{.messageId = "m", .contentType = "application/xml", .body = Body::fromData(xml)};
        QCOMPARE(afterRoundTrip(message).message.body.content(), xml);
    }

    void whatOnlyAmqpCanSaySurvives_data() { addWaysBack(); }
    void whatOnlyAmqpCanSaySurvives()
    {
        QVERIFY(test::keptItsUnusualHead(afterRoundTrip(test::messageWithUnusualHead()).message));
    }

    void theMarkersGo_data() { addWaysBack(); }
    void theMarkersGo()
    {
        const ReceivedMessage back = afterRoundTrip({.messageId = "m"});
        QCOMPARE(back.message.properties, Properties());
        QCOMPARE(back.message.messageId, "m");
        QCOMPARE(back.stamp.deadLetterSource, QString());
        QCOMPARE(back.stamp.deliveryCount, 0);
        QCOMPARE(m_shop->counts(m_billing.deadLetters()).total(), 0);
    }

    void duplicateDetectionDoesNotSwallowItAndNobodyElseGetsIt()
    {
        deadLetter(numbered(2));
        QCOMPARE(m_shop->act(m_billing, {.filter = "sys.MessageId = '0'"}, {ActionKind::Resubmit}).done.total(), 1);
        QCOMPARE(m_shop->act(m_billing, {}, {.kind = ActionKind::Resubmit, .sqlAction = "SET a = 1"}).done.total(), 1);
        QCOMPARE(idsIn(*m_shop->space, m_billing), (QStringList{"0", "1"}));
        QCOMPARE(idsIn(*m_shop->space, m_audit), (QStringList{"0", "1"}));
    }

    void throughTheTopicKeepsWhatWouldBeLostAndSaysWhy()
    {
        deadLetter(numbered(1));
        MessageAction action{ActionKind::ResubmitThroughTopic};
        QVERIFY(m_shop->act(m_billing, {}, action).kept.at(0).cause.contains("duplicate"));
        action.newMessageId = true;
        action.sqlAction = "SET unwanted = true";
        QVERIFY(m_shop->act(m_billing, {}, action).kept.at(0).cause.contains("nobody"));
        QCOMPARE(m_shop->counts(m_billing.deadLetters()).total(), 1);

        action.sqlAction.clear();
        const ActionReport preview = test::actOnAll(*m_shop->space, m_billing, {.action = action, .dryRun = true});
        QCOMPARE(preview.arrivals.size(), 2U);
        QCOMPARE(m_shop->counts(m_audit).total(), 1);
        QCOMPARE(m_shop->act(m_billing, {}, action).arrivals, preview.arrivals);
        QCOMPARE(m_shop->counts(m_audit).total(), 2);
    }

    void oneGroupIsPreviewedAndMended()
    {
        deadLetter(numbered(3), "BadRegion");
        deadLetter({{.messageId = "other"}}, "Timeout");
        QCOMPARE(m_shop->askTools<std::vector<DeadLetterGroup>>(&MessageTools::deadLetterGroups, m_billing),
                 (std::vector<DeadLetterGroup>{{"BadRegion", "Why", 3}, {"Timeout", "Why", 1}}));

        ActionRequest request{{.deadLetterReason = "BadRegion"},
                              {.kind = ActionKind::Resubmit, .sqlAction = "SET region = 'EU'"},
                              {},
                              true};
        const Properties mended{{"region", QString("EU")}};
        QCOMPARE(test::actOnAll(*m_shop->space, m_billing, request).previews.at(2).after->properties, mended);
        QCOMPARE(m_shop->counts(m_billing).total(), 0);

        request.dryRun = false;
        QCOMPARE(test::actOnAll(*m_shop->space, m_billing, request).done.total(), 3);
        QCOMPARE(m_shop->peek(m_billing).at(2).message.properties, mended);
        QCOMPARE(idsIn(*m_shop->space, m_billing.deadLetters()), QStringList{"other"});
    }

    void thousandsGoInSlicesAndACancelLosesAndDoublesNothing()
    {
        deadLetter(numbered(5000));
        const ActionRequest request{{}, {.kind = ActionKind::Resubmit, .sqlAction = "SET region = 'EU'"}};
        client::Job job;
        qint64 total = 0;
        connect(&job, &client::Job::progressed, this, [&](qint64, qint64 expected) {
            total = expected;
            job.cancel();
        });
        test::Answer<ActionReport> answer;
        m_shop->space->messageTools().actOnAll(m_billing, request, job, answer.reply());
        const qint64 done = answer.value().done.total();
        QCOMPARE(total, 5000);
        QVERIFY(done > 0 && done < 5000 && answer.value().progress.rest);
        QCOMPARE(m_shop->counts(m_billing).total(), done);
        QCOMPARE(m_shop->counts(m_billing.deadLetters()).total(), 5000 - done);

        QCOMPARE(test::actOnAll(*m_shop->space, m_billing, request).done.total(), 5000 - done);
        QStringList ids = idsIn(*m_shop->space, m_billing);
        QCOMPARE(ids.removeDuplicates(), 0);
        QCOMPARE(ids.size(), 5000);
    }

    void aCrashMidwayLosesAndDoublesNothing()
    {
        const QTemporaryDir folder;
        {
            test::Program broker;
            const auto space = client::connectTo(broker.serve({"--data", folder.path()}));
            test::ask<ApplyReport>(*space, &Namespace::apply, eventsTopology());
            test::ask(*space, &Namespace::send, m_topic, numbered(5000));
            test::actOnAll(*space, m_billing, {{}, {ActionKind::DeadLetter}});

            client::Job job;
            connect(&job, &client::Job::progressed, this, [&] { broker.process().kill(); });
            test::Answer<ActionReport> answer;
            space->messageTools().actOnAll(m_billing, {{}, {.kind = ActionKind::Resubmit, .sqlAction = "SET a = 1"}},
                                           job, answer.reply());
            QVERIFY(test::errorThrownBy([&] { answer.value(); }).message().startsWith("After the first"));
        }
        test::Program broker;
        const auto space = client::connectTo(broker.serve({"--data", folder.path()}));
        const QStringList back = idsIn(*space, m_billing);
        const QStringList dead = idsIn(*space, m_billing.deadLetters());
        QVERIFY(!back.isEmpty() && !dead.isEmpty());
        QStringList all = back + dead;
        QCOMPARE(all.removeDuplicates(), 0);
        QCOMPARE(all.size(), 5000);
    }
};

BUSBAR_TEST(DeadLetterRepairTest);

#include "dead_letter_repair_test.moc"
