#include "amqp/wire.h"
#include "support/registry.h"
#include "support/rig.h"
#include "support/shop.h"

namespace busbar::test {

using namespace std::chrono_literals;
namespace code = amqp::descriptor;
using amqp::Writer;

namespace {

struct Connected {
    Connected() { wire.logIn(); }

    void fill(const QString& queue, const std::vector<Message>& messages)
    {
        broker.withEngine([&](engine::Engine& engine) {
            for (const Message& message : messages) {
                engine.send({queue}, {encode(message)});
            }
        });
    }

    RunningBroker broker{shopTopology()};
    Wire wire{broker};
};

ReceiverTerms sessionTerms(const std::optional<QString>& id, bool asGoWritesIt)
{
    return {.filter = [=](Writer& writer) {
        writer.symbol("com.microsoft:session-filter");
        (asGoWritesIt ? writer.described(0x000000137000000C) : writer).stringOrNull(id);
    }};
}

} // namespace

class AmqpLinksTest : public QObject {
    Q_OBJECT

private slots:
    void anAttachIsEchoedAsItWasWritten()
    {
        Connected test;
        const QString address = "amqps://localhost:5672/Orders/Subscriptions/EU";
        test.wire.attachReceiver(address, {.target = "mine"});
        const Frame receiver = test.wire.expect(code::Attach);
        QCOMPARE(receiver.field(5).elements().next().toText(), address);
        QCOMPARE(receiver.field(6).elements().next().toText(), "mine");
        QCOMPARE(receiver.field(3).toInteger(), 0);
        QCOMPARE(receiver.field(4).toInteger(), 1);
        QCOMPARE(receiver.field(9).toInteger(), 0);

        test.wire.attachSender("/invoices");
        const Frame sender = test.wire.expect(code::Attach);
        QVERIFY(sender.field(10).toValue() == Value(quint64(262'144)));
        QVERIFY(sender.field(13).find("com.microsoft:max-message-batch-size").toValue() == Value(quint64(262'144)));
        QVERIFY(test.wire.next().field(6).toInteger() > 0);
    }

    void linksAreRefusedWithAzuresConditions()
    {
        Connected test;
        test.wire.attachSender("missing");
        test.wire.expect(code::Attach);
        QVERIFY(test.wire.next().body.contains("The messaging entity 'missing' could not be found."));
        test.wire.attachSender("orders/subscriptions/eu");
        QCOMPARE(test.wire.refusal(), "amqp:not-allowed");
        for (const char* source : {"orders", "chats"}) {
            test.wire.flow(test.wire.attachReceiver(source), 0, 1);
            QCOMPARE(test.wire.refusal(), "amqp:not-allowed");
        }
    }

    void aBatchIsTakenWholeOrNotAtAll()
    {
        Connected test;
        const quint32 link = test.wire.sender("invoices");
        const auto outcomeOfBatch = [&](const QByteArray& second) {
            test.wire.transfer(
                link,
                Writer().described(code::Data).binary(bytesOf(note("a"))).described(code::Data).binary(second).take(),
                0x80013700);
            const Frame disposition = test.wire.expect(code::Disposition);
            return conditionIn(disposition.field(4).elements().next());
        };
        QCOMPARE(outcomeOfBatch("not a message"), "amqp:decode-error");
        QCOMPARE(outcomeOfBatch(bytesOf({.body = Body::fromData(QByteArray(300'000, 'x'))})),
                 "amqp:link:message-size-exceeded");
        QCOMPARE(test.broker.info("invoices").counts.active, 0);
        QCOMPARE(outcomeOfBatch(bytesOf(note("b"))), "");
        QCOMPARE(test.broker.info("invoices").counts.active, 2);
    }

    void aDeliveryHasTheTypesThatSdksCast()
    {
        Connected test;
        test.fill("invoices", {note("m")});
        test.wire.flow(test.wire.receiver("invoices"), 0, 1);
        const Frame transfer = test.wire.expect(code::Transfer);
        const NodeReply message{transfer.payload()};
        const amqp::Item annotations = message.section(code::MessageAnnotations);
        QCOMPARE(typeOf(annotations.find("x-opt-sequence-number")), 0x81);
        QCOMPARE(typeOf(annotations.find("x-opt-enqueued-time")), 0x83);
        QCOMPARE(typeOf(annotations.find("x-opt-locked-until")), 0x83);
        QCOMPARE(typeOf(annotations.find("x-opt-message-state")), 0x71);
        QVERIFY(message.section(code::Header).elements().take<5>()[Head::DeliveryCount].toValue() == Value(quint32(0)));

        const QByteArray token =
            message.section(code::DeliveryAnnotations).find("x-opt-lock-token").toUuid().toRfc4122();
        QByteArray tag;
        for (const int index : {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15}) {
            tag += token[index];
        }
        QCOMPARE(transfer.field(2).bytes().toByteArray(), tag);
    }

    void eachOutcomeIsAnsweredInKindAndWithoutAnError()
    {
        Connected test;
        test.fill("invoices", {note("a"), note("b"), note("c"), note("d"), note("e")});
        test.wire.flow(test.wire.receiver("invoices"), 0, 5);
        for (int id = 0; id < 5; ++id) {
            QCOMPARE(test.wire.expect(code::Transfer).field(1).toInteger(), id);
        }
        const auto answerTo = [&](quint32 first, quint32 last, const QByteArray& state) {
            test.wire.settle(first, last, state);
            const Frame answer = test.wire.expect(code::Disposition);
            const bool matches = !answer.field(0).toBool() && answer.field(1).toInteger() == first &&
                                 answer.field(2).toInteger() == last && answer.field(3).toBool();
            return matches && answer.field(4).elements().next().isNull() ? answer.field(4).descriptor() : std::nullopt;
        };
        QVERIFY(answerTo(0, 1, described(code::Accepted)) == code::Accepted);
        QVERIFY(answerTo(2, 2, described(code::Released)) == code::Released);
        // Python sets delivery-failed for abandoning and deferring alike.
        QVERIFY(answerTo(3, 3, described(code::Modified, [](Writer& writer) { writer.boolean(true).boolean(true); })) ==
                code::Modified);
        QVERIFY(answerTo(4, 4, described(code::Rejected, [](Writer& writer) {
                             writer.described(code::Error).list([&] {
                                 writer.symbol("com.microsoft:dead-letter")
                                     .null()
                                     .properties({{"DeadLetterReason", QString("why")}});
                             });
                         })) == code::Rejected);
        QCOMPARE(test.broker.info("invoices").counts.active, 2);
        QCOMPARE(test.broker.info("invoices").counts.deadLetters, 1);
    }

    void creditIsAbsoluteAndADrainIsAlwaysAnswered()
    {
        Connected test;
        test.fill("invoices", {note("a"), note("b"), note("c")});
        const quint32 link = test.wire.receiver("invoices", {.presettled = true});
        test.wire.flow(link, 0, 1);
        QVERIFY(test.wire.expect(code::Transfer).field(4).toBool());
        test.wire.flow(link, 0, 1);
        test.wire.flow(link, 1, 0, true);
        const Frame nothingLeft = test.wire.next();
        QVERIFY(nothingLeft.code() == code::Flow && nothingLeft.field(5).toInteger() == 1 &&
                nothingLeft.field(8).toBool());

        test.wire.flow(link, 1, 10, true);
        QVERIFY(test.wire.next().code() == code::Transfer);
        QVERIFY(test.wire.next().code() == code::Transfer);
        const Frame drained = test.wire.next();
        QCOMPARE(drained.field(5).toInteger(), 11);
        QCOMPARE(drained.field(6).toInteger(), 0);
        QVERIFY(drained.field(8).toBool());
    }

    void aLargeMessageRespectsTheFrameSizeAndTheWindow()
    {
        RunningBroker broker(shopTopology());
        const Message large{.messageId = "m", .body = Body::fromData(QByteArray(5000, 'x'))};
        broker.withEngine([&](engine::Engine& engine) { engine.send({"invoices"}, {encode(large)}); });
        Wire wire(broker);
        wire.sasl("PLAIN", QByteArrayLiteral("\0RootManageSharedAccessKey\0SAS_KEY_VALUE"));
        wire.open(512, 0);
        const quint32 link = wire.receiver("invoices");
        QByteArray whole;
        for (bool more = true; more;) {
            wire.flow(link, 0, 1, false, 1);
            const Frame frame = wire.expect(code::Transfer);
            QVERIFY(frame.body.size() + 8 <= 512);
            whole += frame.payload();
            more = frame.field(5).toBool();
            wire.sender("invoices"); // Would fail on a transfer beyond the window.
        }
        QVERIFY(decode(EncodedMessage::split(whole)) == large);
    }

    void aSessionIsGrantedInTheFormItWasAskedFor()
    {
        Connected test;
        test.fill("chats", {inSession("a", "first"), inSession("b", "second")});
        test.wire.attachReceiver("chats", sessionTerms({}, false));
        const Frame bare = test.wire.expect(code::Attach);
        QVERIFY(bare.field(5).elements().take<8>()[7].find("com.microsoft:session-filter").toValue() ==
                Value(QString("first")));
        const Ticks lockedUntil(bare.field(13).find("com.microsoft:locked-until-utc").toInteger());
        QVERIFY(earliestTime + lockedUntil > wallTime() - 5min && earliestTime + lockedUntil <= wallTime() + 1min);

        const quint32 go = test.wire.attachReceiver("chats", sessionTerms({}, true));
        const Frame attach = test.wire.expect(code::Attach);
        const amqp::Item granted = attach.field(5).elements().take<8>()[7].find("com.microsoft:session-filter");
        QVERIFY(granted.descriptor() == 0x000000137000000C && granted.toText() == "second");

        // Go names no session in its requests, only the link.
        const Properties byLink{{"associated-link-name", QString("link%1").arg(go)}};
        const NodeReply renewed = test.wire.manage("chats", "renew-session-lock", [](Writer&) {}, byLink);
        QCOMPARE(typeOf(renewed.body().find("expiration")), 0x83);
        const NodeReply peeked = test.wire.manage(
            "chats", "peek-message",
            [](Writer& writer) { writer.utf8("from-sequence-number").int64(1).utf8("message-count").int32(10); },
            byLink);
        QVERIFY(peeked.bytes.contains("second") && !peeked.bytes.contains("first"));

        test.wire.attachReceiver("chats", sessionTerms("first", false));
        QCOMPARE(test.wire.refusal(), "com.microsoft:session-cannot-be-locked");
        test.wire.attachReceiver("chats", sessionTerms({}, false));
        test.wire.sender("invoices"); // The one before has now begun to wait.
        test.broker.advanceClock(65s);
        QCOMPARE(conditionIn(test.wire.expect(code::Detach).field(2)), "com.microsoft:session-lock-lost");
        test.wire.expect(code::Detach);
        test.wire.expect(code::Attach);
    }

    void aTransactionsOutcomesAreWrappedAsJavaNeeds()
    {
        Connected test;
        test.fill("invoices", {note("m")});
        const quint32 coordinator = test.wire.sender("coordinator");
        const auto command = [&](const QByteArray& value) {
            test.wire.transfer(coordinator, Writer().described(code::Value).encoded(value).take());
            return test.wire.expect(code::Disposition);
        };
        const Frame declared = command(described(code::Declare));
        const QByteArray id = declared.field(4).elements().next().bytes().toByteArray();
        const auto within = [&](const QByteArray& outcome) {
            return described(code::TransactionalState, [&](Writer& writer) { writer.binary(id).encoded(outcome); });
        };
        const auto isWrappedAcceptance = [&](const Frame& answer) {
            const auto [answeredId, outcome] = answer.field(4).elements().take<2>();
            return answer.field(4).descriptor() == code::TransactionalState && answeredId.bytes() == id &&
                   outcome.descriptor() == code::Accepted;
        };

        test.wire.flow(test.wire.receiver("invoices"), 0, 1);
        test.wire.expect(code::Transfer);
        test.wire.settle(0, 0, within(described(code::Accepted)));
        const Frame provisional = test.wire.expect(code::Disposition);
        QVERIFY(isWrappedAcceptance(provisional));
        QVERIFY(!provisional.field(3).toBool());
        test.wire.transfer(test.wire.sender("chats"), bytesOf(inSession("reply", "x")), 0, within({}));
        QVERIFY(isWrappedAcceptance(test.wire.expect(code::Disposition)));
        QCOMPARE(test.broker.info("chats").counts.active, 0);

        const QByteArray commit = described(code::Discharge, [&](Writer& writer) { writer.binary(id).boolean(false); });
        const Frame settlement = command(commit);
        QVERIFY(!settlement.field(0).toBool() && settlement.field(3).toBool());
        QVERIFY(test.wire.expect(code::Disposition).field(4).descriptor() == code::Accepted);
        QCOMPARE(test.broker.info("chats").counts.active, 1);
        QCOMPARE(test.broker.info("invoices").counts.active, 0);
        QVERIFY(command(commit).body.contains("amqp:transaction:unknown-id"));
    }

    void managementRepliesHaveTheShapesThatSdksAssert()
    {
        Connected test;
        const auto status = [](const NodeReply& reply) {
            return std::get<qint32>(reply.property("statusCode").toValue());
        };
        const Fields peekAll = [](Writer& writer) {
            writer.utf8("from-sequence-number").int32(1).symbol("message-count").uint32(9);
        };
        QCOMPARE(status(test.wire.manage("invoices", "peek-message", peekAll)), 204);

        test.fill("invoices", {note("m")});
        QCOMPARE(typeOf(test.wire.manage("invoices", "peek-message", peekAll).body().find("messages")), 0xd0);
        test.wire.flow(test.wire.receiver("invoices"), 0, 1);
        const auto id = static_cast<quint32>(test.wire.expect(code::Transfer).field(1).toInteger());
        test.wire.settle(id, id, described(code::Modified, [](Writer& writer) { writer.null().boolean(true); }));
        test.wire.expect(code::Disposition);

        // Python and Go take the token from the message alone.
        const NodeReply deferred = test.wire.manage("invoices", "receive-by-sequence-number", [](Writer& writer) {
            writer.utf8("sequence-numbers").array(std::array{qint64(1)}).utf8("receiver-settle-mode").uint32(1);
        });
        const amqp::Item entry = deferred.body().find("messages").elements().next();
        const NodeReply message{entry.find("message").bytes().toByteArray()};
        const QUuid token = message.section(code::DeliveryAnnotations).find("x-opt-lock-token").toUuid();
        QCOMPARE(entry.find("lock-token").toUuid(), token);

        const Fields byToken = [&](Writer& writer) {
            writer.utf8("lock-tokens").array(std::array{token}).utf8("disposition-status").utf8("completed");
        };
        QCOMPARE(typeOf(test.wire.manage("invoices", "renew-lock", byToken).body().find("expirations")), 0xf0);
        QCOMPARE(status(test.wire.manage("invoices", "update-disposition", byToken)), 200);
        const NodeReply lost = test.wire.manage("invoices", "renew-lock", byToken);
        QCOMPARE(status(lost), 410);
        QCOMPARE(typeOf(lost.property("errorCondition")), 0xa3);
        QCOMPARE(status(test.wire.manage("invoices", "unheard-of", byToken)), 501);

        const NodeReply scheduled = test.wire.manage("invoices", "schedule-message", [](Writer& writer) {
            writer.utf8("messages").list([&] {
                writer.map([&] { writer.utf8("message").binary(bytesOf({.scheduledEnqueueTime = wallTime() + 1h})); });
            });
        });
        QCOMPARE(typeOf(scheduled.body().find("sequence-numbers")), 0xf0);
        QVERIFY(scheduled.body().find("sequence-numbers").elements().next().toValue() == Value(qint64(2)));
    }
};

BUSBAR_TEST(AmqpLinksTest);

} // namespace busbar::test

#include "links_test.moc"
