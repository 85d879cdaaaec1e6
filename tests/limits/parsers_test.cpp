#include "atom/xml.h"
#include "model/flow_fields.h"
#include "model/json_parser.h"
#include "model/message_codec.h"
#include "model/wrapper.h"
#include "support/capped.h"
#include "support/registry.h"

#include <QStringEncoder>
#include <QTest>

// Each case runs under caps that its quadratic or unbounded form would pass many times over.

namespace busbar::test {
namespace {

using Work = std::function<void()>;

/// `pattern` with each number below `count` for its `#`.
QByteArray numbered(const QByteArray& pattern, int count)
{
    QByteArray text;
    for (int number = 0; number < count; ++number) {
        text += QByteArray(pattern).replace('#', QByteArray::number(100'000 + number));
    }
    return text;
}

QByteArray objectWithKeys(int count)
{
    return '{' + numbered("\"#\":0,", count).chopped(1) + '}';
}

/// Of elements that take no bytes, in as many bytes of padding.
QByteArray arrayOfNulls(quint32 claimed, quint32 padding)
{
    amqp::Writer array;
    array.number<quint8>(0xf0).number<quint32>(padding + 5).number(claimed).number<quint8>(0x40);
    return array.raw(QByteArray(padding, 0)).take();
}

QByteArray nestedLists(quint32 depth)
{
    amqp::Writer lists;
    for (quint32 inner = depth; inner-- > 0;) {
        lists.number<quint8>(0xd0).number<quint32>(inner * 9 + 5).number<quint32>(1);
    }
    return lists.null().take();
}

void passOn(const Message& message)
{
    const EncodedMessage encoded = encode(message);
    const Message decoded = decode(EncodedMessage::split(encoded.head.toByteArray() + encoded.body.toByteArray()));
    fromJson<Message>(parseJson(printJson(toJson(decoded))));
}

void addCase(const char* name, const QString& outcome, const Work& work)
{
    QTest::newRow(name) << work << outcome;
}

void addJsonCases()
{
    addCase("JSON at the deepest is copied, compared and printed", "done", [] {
        const Json json = parseJson(QByteArray(maxJsonDepth, '[') + QByteArray(maxJsonDepth, ']'));
        printJson(json == Json(json) ? json : Json());
    });
    addCase("JSON deeper", "nested more than 200", [] { parseJson(QByteArray("{\"a\":[").repeated(1'000'000)); });
    addCase("JSON with many of the widest objects", "done",
            [] { parseJson('[' + (objectWithKeys(maxJsonKeys) + ',').repeated(40) + "0]"); });
    addCase("JSON wider", "more than 20000 keys", [] { parseJson(objectWithKeys(maxJsonKeys + 1)); });
    addCase("JSON with a large value early in growing objects", "done", [] {
        const QByteArray rest = ',' + objectWithKeys(300).sliced(1);
        parseJson(QByteArray("{\"a\":").repeated(198) + '[' + QByteArray("[],").repeated(200'000) + "0]" +
                  rest.repeated(198));
    });
    addCase("JSON with more values", "more than 10000000 values",
            [] { parseJson('[' + QByteArray("0,").repeated(maxJsonValues) + "0]"); });
}

void addXmlCases()
{
    addCase("XML deeper", "nested more than 32", [] { atom::parseXml(QByteArray("<a>").repeated(1'000'000)); });
    addCase("XML with entities", "DTD", [] { atom::parseXml("<!DOCTYPE a [<!ENTITY b 'bb'>]><a>&b;</a>"); });
    addCase("XML with the most attributes", "done", [] {
        atom::parseXml("<a" + numbered(" a#='>'", 64) + "><![CDATA[" + numbered("'#'", 99) + "]]>" +
                       numbered("'#'", 99) + "</a>");
    });
    addCase("XML with more", "more than 64 attributes",
            [] { atom::parseXml("<a" + numbered(" a#='>'", 200'000) + "/>"); });
    addCase("XML with more, in UTF-16", "more than 64 attributes", [] {
        atom::parseXml(
            QStringEncoder(QStringEncoder::Utf16LE)(QString("<a" + numbered(" \xe3\xb0\xbc#=''", 200'000) + "/>")));
    });
    addCase("XML with more elements", "more than 2000000 elements", [] {
        atom::parseXml("<a>" + ("<b>" + QByteArray("<c/>").repeated(1023) + "</b>").repeated(2000) + "</a>");
    });
}

void addAmqpCases()
{
    addCase("AMQP nested a million deep passes unread", "done",
            [] { passOn({.properties = {{"deep", AmqpValue{nestedLists(1'000'000)}}}}); });
    addCase("AMQP described a million times", "done",
            [] { passOn({.body = Body::fromSections(QByteArray("\x00\x53\x77", 3).repeated(1'000'000) + '\x40')}); });
    addCase("AMQP that claims more than its bytes", "more elements than it has bytes",
            [] { amqp::Reader(arrayOfNulls(0xffffffff, 0)).next().toProperties(); });
    addCase("AMQP with more elements", "more than 1000000 elements",
            [] { amqp::Reader(arrayOfNulls(50'000'000, 50'000'000)).next().toProperties(); });
    addCase("messages full of properties", "done", [] {
        Properties properties;
        for (int number = 0; number < 20'000; ++number) {
            properties.push_back({QString::number(100'000 + number)});
        }
        for (int count = 0; count < 20; ++count) {
            passOn({.properties = properties});
        }
    });
}

void addTextCases()
{
    addCase("a wrapper with more metadata", "more than 1000 items", [] {
        parseWrapper("<W><Metadata>" + numbered("<Item Key='#'/>", 200'000) + "</Metadata></W>", WrapperType::Xml);
    });
    addCase("a wrapper with more attributes", "more than 64 attributes",
            [] { parseWrapper("<W" + numbered(" a#=''", 200'000) + "/>", WrapperType::Xml); });
    addCase("100 MB that are no wrapper", "done", [] {
        for (const QByteArray start : {"[", "{\"items\":[", "{\"metadata\":{},\"body\":["}) {
            findWrapper(start + QByteArray("[],").repeated(33'000'000));
        }
    });
    addCase("a long decimal", "not a decimal", [] { parseValue("decimal", QString(1'000'000, '0') + 'x'); });
    addCase("a long duration", "not a duration", [] { parseDuration(QString(1'000'000, '1') + 'x'); });
    addCase("a long header", "not of the form", [] { parseHeaderLines("a:" + QString(1'000'000, ' ') + "\x01z"); });
    addCase("a long address", "done",
            [] { Address::parse('a' + QString(500'000, '/') + QString("subscriptions/").repeated(50'000)); });
}

} // namespace

class ParserLimitsTest : public QObject {
    Q_OBJECT

private slots:
    void inputIsReadOrRefusedWithinCaps_data()
    {
        QTest::addColumn<Work>("work");
        QTest::addColumn<QString>("expected");
        addJsonCases();
        addXmlCases();
        addAmqpCases();
        addTextCases();
    }

    void inputIsReadOrRefusedWithinCaps()
    {
        QFETCH(const Work, work);
        QFETCH(const QString, expected);
        const QString outcome = outcomeUnderCaps(work, {.memoryMiB = 640, .cpuSeconds = 8});
        QVERIFY2(outcome.contains(expected), qPrintable(outcome.left(300)));
    }
};

BUSBAR_TEST(ParserLimitsTest);

} // namespace busbar::test

#include "parsers_test.moc"
