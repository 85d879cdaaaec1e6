#include "model/json.h"
#include "model/message_codec.h"
#include "support/answer.h"
#include "support/registry.h"

#include <rapidcheck.h>

namespace busbar::test {

using namespace std::chrono_literals;

class ValuesTest : public QObject {
    Q_OBJECT

private slots:
    void everyTypeSurvivesTextJsonAndAmqp_data()
    {
        QTest::addColumn<QString>("text");
        const QHash<QString, QString> samples{{"null", "null"},
                                              {"string", "<b>é\"</b>"},
                                              {"bool", "true"},
                                              {"int64", "-9223372036854775808"},
                                              {"int32", "-5"},
                                              {"int16", "300"},
                                              {"sbyte", "-128"},
                                              {"uint64", "18446744073709551615"},
                                              {"uint32", "0"},
                                              {"uint16", "65535"},
                                              {"byte", "255"},
                                              {"double", "3"},
                                              {"float", "0.1"},
                                              {"decimal", "-7922816251426433759354395033.50"},
                                              {"char", "é"},
                                              {"guid", "00112233-4455-6677-8899-aabbccddeeff"},
                                              {"datetime", "0001-01-01T00:00:00Z"},
                                              {"datetimeoffset", "2030-05-06T07:08:09.1234567Z"},
                                              {"timespan", "-10675199.02:48:05.4775807"},
                                              {"uri", "https://example.org/a?b"},
                                              {"binary", "AP8="},
                                              {"amqp", "owF4"}};
        for (const QString& type : valueTypeNames()) {
            QTest::newRow(qPrintable(type)) << samples[type];
        }
    }

    void everyTypeSurvivesTextJsonAndAmqp()
    {
        const QFETCH(QString, text);
        const Value value = parseValue(QTest::currentDataTag(), text);
        QCOMPARE(typeName(value), QTest::currentDataTag());
        QCOMPARE(toText(value), text);
        const Message message{.properties = {{"p", value}}};
        QVERIFY(fromJson<Message>(parseJson(printJson(toJson(message)))) == message);
        QVERIFY(decode(encode(message)) == message);
    }

    void valuesOutsideTheirTypeAreRefused()
    {
        for (const auto& [type, text] : {std::pair{"byte", "256"},
                                         {"int32", "1.5"},
                                         {"guid", "x"},
                                         {"char", "ab"},
                                         {"bool", "1"},
                                         {"decimal", "1e3"},
                                         {"timespan", "25:00:00"},
                                         {"datetime", "soon"},
                                         {"integer", "1"}}) {
            QVERIFY_THROWS_EXCEPTION(Error, parseValue(type, text));
        }
    }

    /// Or a rule that holds one could not be loaded again, nor a page of messages be shown.
    void valuesThatTextCannotHoldSurviveJson()
    {
        const Decimal vast{{0x5f, 0xfe, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
        for (const Value& value : {Value(vast), Value(Ticks::min()), Value(char32_t(0xfeff))}) {
            QVERIFY(fromJson<Value>(parseJson(printJson(valueToJson(value)))) == value);
        }
    }

    void aRuleNamesEachPropertyOnce()
    {
        const Rule rule{"r", CorrelationFilter{{.properties = {{"a", true}, {"a", false}}}}};
        QVERIFY(errorThrownBy([&] { validate({EntityKind::Subscription, {"t", "s"}, {}, {rule}}); })
                    .message()
                    .contains("'a' twice"));
    }

    void aSectionOfTheWrongTypeIsRefused()
    {
        const QByteArray list =
            amqp::Writer().described(amqp::descriptor::ApplicationProperties).stringArray({"a", "b"}).take();
        QCOMPARE(errorThrownBy([&] { EncodedMessage::split(list); }).kind(), ErrorKind::Malformed);
    }

    void aDecimalIsReadAsDotNetWritesIt()
    {
        const Decimal sent{{0x8c, 0x3c, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x04, 0xe2}};
        QCOMPARE(sent.toText(), "-12.50");
    }

    void durationsAreReadInEveryFormPeopleUse()
    {
        for (const char* text : {"90 s", "1 min 30 s", "1.5m", "PT1M30S", "pt90s", "00:01:30", " 90000 ms "}) {
            QCOMPARE(parseDuration(text).count(), 90'000);
        }
        for (const char* text : {"never", "P10675199DT2H48M5.477539S", "10675199.02:48:05.4775807"}) {
            QVERIFY(parseDuration(text) == never);
        }
        for (const char* text : {"", "90", "P", "P1M", "-1 s", "soon"}) {
            QVERIFY_THROWS_EXCEPTION(Error, parseDuration(text));
        }
        QVERIFY(rc::check([](quint32 count) {
            const Duration duration(count);
            RC_ASSERT(parseDuration(formatDuration(duration)) == duration);
            RC_ASSERT(parseDuration(isoDuration(duration)) == duration);
        }));
    }

    void addressesAreReadAsSdksWriteThem()
    {
        QCOMPARE(Address::parse("amqps://localhost:5671/a/b/Subscriptions/s/$DeadLetterQueue").path(),
                 "a/b/subscriptions/s/$deadletterqueue");
        QCOMPARE(Address::parse("/a/b/Subscriptions/s/").subscription, "s");
        QVERIFY(Address::parse("q/%24Transfer/%24DeadLetterQueue") == (Address{"Q", {}, SubQueue::TransferDeadLetter}));
    }

    void changingAMessageKeepsWhatItsFieldsCannotExpress()
    {
        amqp::Writer writer;
        writer.described(amqp::descriptor::MessageAnnotations).map([&] { writer.symbol("x-own").int32(7); });
        writer.described(amqp::descriptor::Properties).list([&] { writer.uint64(42).binary("user"); });
        writer.described(amqp::descriptor::Value).list([&] { writer.int32(1); });
        const EncodedMessage original = EncodedMessage::split(writer.take());
        Message message = decode(original);
        QCOMPARE(message.messageId.value(), "42");
        message.subject = "changed";
        message.timeToLive = 90 * 24h;

        const EncodedMessage changed = encode(message);
        const Head head(changed.head.view());
        QVERIFY(head.properties[Head::MessageId].toValue() == Value(quint64(42)));
        QCOMPARE(head.properties[Head::UserId].toText(), "user");
        QCOMPARE(head.annotation("x-own").toInteger(), 7);
        QVERIFY(changed.body == original.body && decode(changed) == message);
    }

    void aMessageThatSplitsAlwaysDecodes()
    {
        const EncodedMessage sample = encode({.messageId = "id",
                                              .partitionKey = "p",
                                              .timeToLive = 1s,
                                              .properties = {{"a", Ticks(1)}, {"b", QString("text")}},
                                              .body = Body::fromData("body")});
        const QByteArray whole = sample.head.toByteArray() + sample.body.toByteArray();
        for (qsizetype position = 0; position < whole.size(); ++position) {
            for (int byte = 0; byte < 256; ++byte) {
                QByteArray damaged = whole;
                damaged[position] = static_cast<char>(byte);
                EncodedMessage accepted;
                if (errorThrownBy([&] { accepted = EncodedMessage::split(damaged); }).kind() == ErrorKind::Malformed) {
                    continue;
                }
                amqp::Writer stamped;
                QVERIFY_THROWS_NO_EXCEPTION(encode(decode(accepted));
                                            writeStampedHead(stamped, Head(accepted.head.view()), {}));
            }
        }
    }

    void jsonErrorsNameTheirCause()
    {
        const auto causeFor = [](const QByteArray& text) {
            return errorThrownBy([&] { fromJson<EntityDescription>(parseJson(text)); }).message();
        };
        QVERIFY(causeFor("{\n  \"kind\": }").contains("line 2"));
        QVERIFY(causeFor(R"({"kind": "queue", "kind": "topic"})").contains("twice"));
        QVERIFY(causeFor(QByteArray(100'000, '[')).contains("nested"));
        QVERIFY(causeFor(R"({"kind": "queue", "path": "q", "settings": {"lockDurations": 1}})")
                    .contains("'lockDurations'"));
        QVERIFY(causeFor(R"({"kind": "queue", "path": "q", "settings": {"status": "Off"}})").contains("SendDisabled"));
    }
};

BUSBAR_TEST(ValuesTest);

} // namespace busbar::test

#include "values_test.moc"
