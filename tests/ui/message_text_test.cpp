#include "support/registry.h"
#include "ui/messages/message_text.h"

#include <QTest>

namespace busbar::test {

class MessageTextTest : public QObject {
    Q_OBJECT

private slots:
    void showsABodyInItsFormat_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("text");
        QTest::newRow("JSON keeps its tokens")
            << QByteArray(R"({"a":1.10,"a" : [1e2,{}],"s":"x,\"{\\"})") << "JSON"
            << "{\n  \"a\": 1.10,\n  \"a\": [\n    1e2,\n    {}\n  ],\n  \"s\": \"x,\\\"{\\\\\"\n}";
        QTest::newRow("broken JSON") << QByteArray("{\"a\": ") << "Text" << "{\"a\": ";
        QTest::newRow("XML") << QByteArray("<a> <b/></a>") << "XML" << "<a> <b/></a>";
        QTest::newRow("UTF-8") << QByteArray("Grüße") << "Text" << "Grüße";
        QTest::newRow("binary") << QByteArray("\x1f\x8b\0A", 4) << "Binary"
                                << "0000  " + QString("1f 8b 00 41").leftJustified(48) + " ...A";
    }

    void showsABodyInItsFormat()
    {
        QFETCH(const QByteArray, body);
        const ui::BodyText readable = ui::readableBody(body);
        QTEST(readable.format, "format");
        QTEST(readable.text, "text");
        QCOMPARE(readable.bytesShown, body.size());
    }

    void cutsALongTextBetweenCharacters()
    {
        const QByteArray body = QByteArray("€").repeated(200'000);
        const ui::BodyText readable = ui::readableBody(body);
        QCOMPARE(readable.format, "Text");
        QVERIFY(readable.bytesShown < body.size());
        QCOMPARE(readable.text.toUtf8(), body.left(readable.bytesShown));
        QVERIFY(ui::bodyPreview(Body::fromData(body)).endsWith("€"));
    }

    void indentsDeepJsonInBoundedSpace()
    {
        const QByteArray body = QByteArray(20'000, '[') + QByteArray(20'000, ']');
        QVERIFY(ui::readableBody(body).text.size() < 50 * body.size());
    }
};

BUSBAR_TEST(MessageTextTest);

} // namespace busbar::test

#include "message_text_test.moc"
