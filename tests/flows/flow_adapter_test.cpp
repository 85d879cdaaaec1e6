#include "flow_rig.h"
#include "model/blob_reference.h"
#include "model/wrapper.h"
#include "support/registry.h"

using namespace busbar;
using namespace std::chrono_literals;
using test::FlowRig;
using test::messageWith;
using test::textOf;
using test::WebService;

namespace {

/// The reason that the flow's nth message was dead-lettered with.
QString deadLetterReason(FlowRig& rig, std::size_t number)
{
    const FlowRun run = rig.waitForEnd(number);
    return run.settlement == RunSettlement::DeadLettered ? run.error.section(':', 0, 0) : QString();
}

} // namespace

class FlowAdapterTest : public QObject {
    Q_OBJECT

private slots:
    void everyPatternRoundTripsWithItsId_data()
    {
        QTest::addColumn<QString>("outbound");
        QTest::addColumn<QString>("inbound");
        QTest::addColumn<QByteArray>("onTheBus");
        const QString envelop = "{'type':'unpack','keepProperties':true}, ";
        QTest::newRow("pure") << "{'type':'send','entity':'mid'}" << "" << QByteArray("gr\xc3\xbc\xc3\x9f");
        QTest::newRow("blob URI") << "{'type':'send','entity':'mid','pattern':'BlobUri'}" << ",'fromBlob':true"
                                  << QByteArray("http:");
        QTest::newRow("blob JSON") << "{'type':'send','entity':'mid','pattern':'BlobJson'}" << ",'fromBlob':true"
                                   << QByteArray("{\"SasUri\":");
        QTest::newRow("keep properties") << envelop + "{'type':'send','entity':'mid','keepProperties':true}" << ""
                                         << QByteArray("gr\xc3\xbc\xc3\x9f");
        QTest::newRow("JSON wrapper") << "{'type':'send','entity':'mid','wrapper':'Json'}" << ",'wrapper':'Json'"
                                      << QByteArray("{\"metadata\":");
        QTest::newRow("XML wrapper in a blob") << "{'type':'send','entity':'mid','wrapper':'Xml','pattern':'BlobUri'}"
                                               << ",'wrapper':'Xml','fromBlob':true" << QByteArray("http:");
    }

    void everyPatternRoundTripsWithItsId()
    {
        QFETCH(QString, outbound);
        QFETCH(QString, inbound);
        QFETCH(QByteArray, onTheBus);
        const QByteArray content = "gr\xc3\xbc\xc3\x9f dich";
        FlowRig rig;
        rig.broker().create({EntityKind::Queue, {"mid"}});
        rig.define(outbound);
        rig.send(messageWith(content, {{"InterchangeId", QString("ix/7")}}));
        QCOMPARE(rig.waitForEnd(1).error, "");
        const Message between = rig.peek("mid").at(0).message;
        QVERIFY2(between.body.content().startsWith(onTheBus), between.body.content());
        QCOMPARE(textOf(between, u"InterchangeId"), "ix/7");

        rig.define("{'type':'unpack'" + inbound + "}, {'type':'send','entity':'out','label':'done'}", "'entity':'mid'");
        const FlowRun run = rig.waitForEnd(2);
        QCOMPARE(run.error, "");
        QCOMPARE(run.interchangeId, "ix/7");
        const Message result = rig.peek("out").at(0).message;
        QCOMPARE(result.body.content(), content);
        QCOMPARE(result.subject, "done");
        QCOMPARE(textOf(result, u"InterchangeId"), "ix/7");
        QCOMPARE(textOf(result, u"x-ms-workflow-run-id"), run.id);
        QCOMPARE(run.steps.at(2).message->messageId, result.messageId);
    }

    void contentTooLargeForTheBusNeedsABlobWhoseLinkLastsSevenDays()
    {
        FlowRig rig;
        const QByteArray large(1'000'000, 'x');
        const QString url = rig.define("{'type':'send','entity':'out'}", "'type':'request'").triggerUrl;
        rig.call(url, large);
        const FlowRun failed = rig.waitForEnd();
        QVERIFY(failed.error.startsWith("SendFailed"));
        QVERIFY(failed.keepsMessage);

        rig.define("{'type':'send','entity':'out','pattern':'BlobJson'}", "'type':'request'");
        test::ask<FlowRun>(rig.flows(), &client::Flows::resubmit, QString("f"), failed.id);
        const FlowRun run = rig.waitForEnd(2);
        const BlobReference reference = parseBlobReference(rig.peek("out").at(0).message.body.content());
        QCOMPARE(reference.interchangeId, run.interchangeId);
        QVERIFY(reference.url.path().startsWith("/blobs/connxio/" + run.interchangeId));
        const QString link = reference.url.toString(QUrl::FullyEncoded);
        rig.advance(7 * 24h - 1min);
        QCOMPARE(rig.call(link, {}, {}, "GET").body, large);
        rig.advance(2min);
        rig.define("{'type':'unpack','fromBlob':true}", "'entity':'out'");
        QCOMPARE(deadLetterReason(rig, 3), "InvalidClaimCheck");
    }

    void anEditOfTheEnvelopeReachesTheSentMessage()
    {
        FlowRig rig;
        rig.service.answer = [](const WebService::Request& request) {
            Json envelope = request.json();
            envelope.update(test::quotedJson("{'BodyContent':'edited','Subject':'new','TimeToLive':'1.02:00:00',"
                                             "'SequenceNumber':99}"));
            envelope["ApplicationProperties"]["added"] = "yes";
            return WebService::Answer{200, printJson(envelope)};
        };
        rig.define("{'type':'unpack','keepProperties':true}, {'type':'http','url':'SITE/','useResponse':true},"
                   "{'type':'send','entity':'out','keepProperties':true,'label':'unused'}");
        Message message = messageWith("original", {{"total", qint64(250)}});
        message.messageId = "m1";
        message.correlationId = "c1";
        message.timeToLive = 14 * 24h;
        rig.send(message);
        QCOMPARE(rig.waitForEnd().error, "");

        const Json envelope = rig.service.requests.at(0).json();
        QStringList members;
        for (const auto& [name, value] : envelope.items()) {
            members.append(QString::fromStdString(name));
        }
        QCOMPARE(members.join(' '),
                 "BodyContent MessageId PartitionKey TransactionPartitionKey SessionId ReplyToSessionId TimeToLive "
                 "CorrelationId Subject To ContentType ReplyTo ScheduledEnqueueTime ApplicationProperties LockToken "
                 "DeliveryCount LockedUntil SequenceNumber DeadLetterSource EnqueuedSequenceNumber EnqueuedTime "
                 "ExpiresAt DeadLetterReason DeadLetterErrorDescription State");
        QCOMPARE(envelope["TimeToLive"], "14.00:00:00");
        QCOMPARE(envelope["ScheduledEnqueueTime"], "0001-01-01T00:00:00");
        QVERIFY(envelope["To"].is_null());

        const Message sent = rig.peek("out").at(0).message;
        QCOMPARE(sent.body.content(), "edited");
        QCOMPARE(sent.subject, "new");
        QCOMPARE(sent.messageId, "m1");
        QCOMPARE(sent.correlationId, "c1");
        QCOMPARE(sent.timeToLive, Duration(26h));
        QCOMPARE(sent.scheduledEnqueueTime, std::nullopt);
        QCOMPARE(textOf(sent, u"total"), "250");
        QCOMPARE(textOf(sent, u"added"), "yes");
    }

    void badContentIsDeadLetteredWithItsCause_data()
    {
        QTest::addColumn<QString>("step");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("reason");
        QTest::newRow("no link") << "'unpack','fromBlob':true" << QByteArray("hello") << "InvalidClaimCheck";
        QTest::newRow("no wrapper") << "'unpack','wrapper':'Json'" << QByteArray("[1]") << "InvalidWrapper";
        QTest::newRow("might be wrapped")
            << "'unpack','wrapper':'Json','mightBeWrapped':true" << QByteArray("[1]") << "";
        QTest::newRow("not UTF-8") << "'unpack','keepProperties':true" << QByteArray("\xff") << "InvalidContent";
        QTest::newRow("no envelope") << "'send','entity':'out','keepProperties':true" << QByteArray("{}")
                                     << "InvalidContent";
    }

    void badContentIsDeadLetteredWithItsCause()
    {
        QFETCH(QString, step);
        QFETCH(QByteArray, body);
        QFETCH(QString, reason);
        FlowRig rig;
        rig.define("{'type':" + step + '}');
        rig.send(messageWith(body));
        QCOMPARE(deadLetterReason(rig, 1), reason);
        if (!reason.isEmpty()) {
            QCOMPARE(rig.peek("in/$deadletterqueue").at(0).message.body.content(), body);
        }
    }

    void aBlobIsFetchedOnlyFromAListedHostAndWithoutRedirects()
    {
        FlowRig rig;
        WebService stranger;
        rig.service.answer = [&](const WebService::Request& request) {
            const QByteArray wrapped =
                printWrapper({"order", {{"folder", "in/orders"}}, false, {}, "from-wrapper"}, WrapperType::Json);
            return request.target == "/moved"
                       ? WebService::Answer{302, {}, "Location: " + stranger.url("/").toUtf8() + "\r\n"}
                       : WebService::Answer{200, wrapped};
        };
        rig.define(QString("{'type':'unpack','fromBlob':true,'wrapper':'Json','allowedHosts':['%1']},"
                           "{'type':'notify','text':'@{content} @{fileName} @{metadata.folder} @{interchangeId}'}")
                       .arg(rig.service.host()));
        rig.send(messageWith(printBlobReference({QUrl(rig.service.url("/a/b.json")), {}, "from-claim"})));
        rig.send(messageWith(stranger.url("/blob").toUtf8()));
        rig.send(messageWith(rig.service.url("/moved").toUtf8()));
        QCOMPARE(rig.waitForEnd(1).steps.at(2).output, "order b.json in/orders from-wrapper");
        QCOMPARE(deadLetterReason(rig, 2), "InvalidClaimCheck");
        QCOMPARE(deadLetterReason(rig, 3), "InvalidClaimCheck");
        QVERIFY(stranger.requests.empty());
    }

    void aBlobOutOfReachIsTriedEveryMinute()
    {
        FlowRig rig;
        rig.service.answer = [&](const auto&) {
            return WebService::Answer{rig.service.requests.size() <= 12 ? 503 : 200};
        };
        rig.define(QString("{'type':'unpack','fromBlob':true,'allowedHosts':['%1']}").arg(rig.service.host()));
        rig.send(messageWith(rig.service.url("/blob").toUtf8()));
        for (std::size_t attempts = 1; attempts <= 12; ++attempts) {
            rig.waitForAttempts(1, attempts);
            rig.advance(1min);
        }
        QCOMPARE(rig.waitForEnd().settlement, RunSettlement::Completed);
    }

    void sendingIsTriedThreeTimesTenSecondsApart()
    {
        FlowRig rig;
        rig.define("{'type':'send','entity':'missing'}");
        rig.send(messageWith("x"));
        for (const std::size_t attempts : {1, 2}) {
            rig.waitForAttempts(1, attempts);
            rig.advance(10s);
        }
        QCOMPARE(deadLetterReason(rig, 1), "SendFailed");
        QCOMPARE(rig.waitForEnd().steps.at(1).attempts.size(), 3U);
    }

    void aDuplicateIsNotSentAgainForFiveDays()
    {
        FlowRig rig(FlowRig::OnDisk);
        rig.define("{'type':'unpack'}, {'type':'send','entity':'out','detectDuplicates':true,'newInterchangeId':true}");
        const Message message = messageWith("same", {{"InterchangeId", QString("ix")}});
        rig.send(message);
        rig.waitForEnd(1);
        rig.restart();
        rig.send(message);
        const FlowRun second = rig.waitForEnd(2);
        QCOMPARE(second.settlement, RunSettlement::Completed);
        QVERIFY(second.steps.at(1).warning.contains("same InterchangeId"));
        QCOMPARE(second.steps.at(2).status, RunStatus::Skipped);
        QCOMPARE(rig.counts("out").active, 1);
        rig.advance(5 * 24h);
        rig.send(message);
        rig.waitForEnd(3);
        QCOMPARE(rig.counts("out").active, 2);
        QVERIFY(textOf(rig.peek("out").at(0).message, u"InterchangeId").isNull());
    }
};

BUSBAR_TEST(FlowAdapterTest);
#include "flow_adapter_test.moc"
