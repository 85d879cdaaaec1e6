#include "model/amqp_writer.h"
#include "support/registry.h"
#include "tests/ui/messages/message_steps.h"
#include "ui/messages/body/packing.h"
#include "ui/messages/body/printing.h"
#include "ui/messages/body/reading.h"

#include <QRandomGenerator>
#include <QTest>

namespace busbar::test {
namespace {

using namespace ui::body;

/// What `new BrokeredMessage(text)` puts around a string's text records.
QByteArray binaryXml(const QByteArray& records)
{
    return "@\x06string\x08\063http://schemas.microsoft.com/2003/10/Serialization/" + records;
}

// NOLINTBEGIN(modernize-raw-string-literal): moc 6.4 would lose the class below.
QByteArray jsonWrapper(const QByteArray& content)
{
    return "{\"metadata\":{\"folder\":\"in\"},\"body\":\"" + content.toBase64() + "\",\"interchangeId\":\"i-1\"}";
}

QByteArray oddJson()
{
    return "{\"a\":1.10,\"a\" : [1e2,{}],\"s\":\"x,\\\"{\\\\\"}";
}

// NOLINTEND(modernize-raw-string-literal)

Body amqpMap()
{
    amqp::Writer writer;
    writer.described(amqp::descriptor::Value).map([&] {
        writer.string("id").int32(7);
        writer.symbol("lines").list([&] { writer.int64(1).null().binary("\x01\xff"); });
        writer.string("tags").stringArray({"a"});
        writer.string("odd").described("x:y").list([] {});
    });
    return Body::fromSections(writer.take());
}

QStringList layerNames(const Reading& reading)
{
    QStringList names;
    std::ranges::transform(reading.layers, std::back_inserter(names), &Layer::name);
    return names;
}

QString bestPrint(const Reading& reading)
{
    return QString::fromUtf8(print(reading.layers.back(), reading.layers.back().formats.front()).text);
}

} // namespace

class BodyTest : public QObject {
    Q_OBJECT

private slots:
    void choosesTheFormat_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("text");
        QTest::newRow("JSON keeps its tokens")
            << oddJson() << "JSON"
            << "{\n  \"a\": 1.10,\n  \"a\": [\n    1e2,\n    {}\n  ],\n  \"s\": \"x,\\\"{\\\\\"\n}";
        QTest::newRow("JSON with a byte-order mark") << QByteArray("\xef\xbb\xbf[1]") << "JSON" << "[\n  1\n]";
        QTest::newRow("broken JSON") << QByteArray("{\"a\": ") << "Text" << "{\"a\": ";
        QTest::newRow("XML keeps its declaration and text")
            << QByteArray("<?xml version='1.0' encoding='utf-16'?><a x='>'> <b/><c> </c><d>1 <![CDATA[<e>]]></d></a>")
            << "XML"
            << "<?xml version='1.0' encoding='utf-16'?>\n<a x='>'>\n  <b/>\n  <c> </c>\n  <d>1 "
               "<![CDATA[<e>]]></d>\n</a>";
        QTest::newRow("UTF-16") << QByteArray("\xff\xfe<\0a\0/\0>\0", 10) << "XML" << "<a/>";
        QTest::newRow("UTF-8") << QByteArray("Grüße") << "Text" << "Grüße";
        QTest::newRow("binary") << QByteArray("\x1f\x8c\0A", 4) << "Hex"
                                << "0000  " + QString("1f 8c 00 41").leftJustified(48) + " ...A";
        QTest::newRow("gzip") << gzipped("[1]") << "JSON" << "[\n  1\n]";
        QTest::newRow("joined gzip") << gzipped("a") + gzipped("b") << "Text" << "ab";
        QTest::newRow(".NET string") << binaryXml("\x99\x02{}") << "JSON" << "{}";
        QTest::newRow(".NET string in pieces")
            << binaryXml(QByteArray("\x9a\x02\0hi\xb6\x02\xac\x20\x82\x01", 11)) << "Text" << "hi€1";
    }

    void choosesTheFormat()
    {
        QFETCH(const QByteArray, body);
        const Reading reading = read(Body::fromData(body));
        QCOMPARE(reading.problem, QString());
        QTEST(formatName(reading.layers.back().formats.front()), "format");
        QTEST(bestPrint(reading), "text");
        QCOMPARE(reading.layers.front().bytes, body);
        QCOMPARE(reading.layers.front().formats.back(), Format::Hex);
    }

    void opensLayersInTheirOrder()
    {
        const Reading reading = read(Body::fromData(gzipped(jsonWrapper(binaryXml("\x99\x02hi")))));
        QCOMPARE(layerNames(reading), QStringList({"As sent", "Unzipped", "Unwrapped", ".NET string"}));
        QCOMPARE(bestPrint(reading), "hi");
    }

    void printsAnAmqpValueWithItsTypes()
    {
        QCOMPARE(bestPrint(read(amqpMap())),
                 "{\n  \"id\": int32(7),\n  \"lines\": [\n    1,\n    null,\n    binary(01ff)\n  ],\n"
                 "  \"tags\": [\n    \"a\"\n  ],\n  \"odd\": described(\"x:y\") []\n}");
    }

    void saysWhyItCannotOpenALayer_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("problem");
        QTest::newRow("cut gzip") << gzipped("hello").chopped(5) << "The gzip data is damaged or ends too early.";
        QTest::newRow("gzip past the limit")
            << gzipped(QByteArray(1024 * 1024, 'x')).repeated(2000) << "The gzip data unpacks to more than 32 MB.";
        QTest::newRow("cut string") << binaryXml("\x9d\xff\xff\xff\xff") << "The .NET binary XML ends too early.";
        QTest::newRow("six layers") << gzipped(gzipped(gzipped(gzipped(gzipped("x")))))
                                    << "It is packed more deeply than the viewer opens.";
    }

    void saysWhyItCannotOpenALayer()
    {
        QFETCH(const QByteArray, body);
        const Reading reading = read(Body::fromData(body));
        QTEST(reading.problem, "problem");
        QCOMPARE(reading.layers.front().bytes, body);
    }

    void aPreviewUnzipsOnlyALittle()
    {
        QCOMPARE(preview(Body::fromData(gzipped("hello"))), "hello");
        QVERIFY(preview(Body::fromData(gzipped(gzipped(QByteArray(8 * 1024 * 1024, 'x'))))).startsWith("1f 8b"));
    }

    void cutsALongTextBetweenCharacters()
    {
        const Body body = Body::fromData(QByteArray("€").repeated(400'000));
        const Print text = print(read(body).layers.back(), Format::Text);
        QVERIFY(text.isCut && text.isLong);
        QCOMPARE(QString::fromUtf8(text.text).remove(QChar(0x20ac)).trimmed(), QString());
        QVERIFY(preview(body).endsWith("€"));
    }

    void showsEveryByteOfTheLargestStandardMessage()
    {
        QVERIFY(!print({{}, QByteArray(256 * 1024, '\0')}, Format::Hex).isCut);
    }

    void printsDeepNestingInBoundedSpace()
    {
        const QByteArray json = QByteArray(200'000, '[') + QByteArray(200'000, ']');
        QVERIFY(bestPrint(read(Body::fromData(json))).size() <= longestPrint);

        QByteArray lists = amqp::Writer().null().take();
        for (int depth = 0; depth < 100; ++depth) {
            amqp::Writer writer;
            lists = writer.list([&] { writer.encoded(lists); }).take();
        }
        const Body body = Body::fromSections(amqp::Writer().described(amqp::descriptor::Value).encoded(lists).take());
        QCOMPARE(bestPrint(read(body)), "The AMQP value nests more than 64 deep.");
    }

    void showsDamagedBodiesInHexAtLeast()
    {
        QRandomGenerator random(1);
        const std::array samples{Body::fromData(oddJson()), Body::fromData("<a b='1'><!-- c --><![CDATA[d]]></a>"),
                                 Body::fromData(gzipped(jsonWrapper(binaryXml("\x99\x02hi")))),
                                 Body::fromData(binaryXml("\x98\x02hi\x01")), amqpMap()};
        for (size_t round = 0; round < 2000; ++round) {
            QByteArray sections = samples.at(round % samples.size()).sections().toByteArray();
            sections[random.bounded(sections.size())] = static_cast<char>(random.generate());
            for (const Layer& layer : read(Body::fromSections(sections)).layers) {
                QCOMPARE(layer.formats.back(), Format::Hex);
                for (const Format format : layer.formats) {
                    QVERIFY(print(layer, format).text.isValidUtf8());
                }
            }
        }
    }
};

BUSBAR_TEST(BodyTest);

} // namespace busbar::test

#include "body_test.moc"
