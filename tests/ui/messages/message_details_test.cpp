#include "support/http_client.h"
#include "support/paths.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "tests/ui/messages/message_steps.h"

#include <Qsci/qsciscintilla.h>
#include <QtWidgets>

namespace busbar::test {

class MessageDetailsTest : public QObject {
    Q_OBJECT

private slots:
    void showsTheBodyAndTypedPropertiesAsText()
    {
        const Explorer explorer(oneQueue());
        const QByteArray body = R"({"note":"<b>bold</b>"})";
        explorer.send("work",
                      {textMessage("<i>id</i>", body, {{"total", 2.5}, {"code", QString("7")}, {"count", qint32(7)}})});
        explorer.goTo("work");
        UI_COMPARE(bodyText(explorer), "{\n  \"note\": \"<b>bold</b>\"\n}");
        QCOMPARE(rowsOf(explorer.find<QTableView>("properties")),
                 QStringList({"total double 2.5", "code string 7", "count int32 7"}));
        const QModelIndex id = messageTable(explorer)->model()->index(0, Column::Id);
        QCOMPARE(QTextDocumentFragment::fromHtml(id.data(Qt::ToolTipRole).toString()).toPlainText(), "<i>id</i>");

        explorer.click("copyBody");
        QCOMPARE(QApplication::clipboard()->text(), body);
    }

    void foldsJsonAndXml_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("JSON") << QByteArray(R"({"order":{"lines":[1,2]}})");
        QTest::newRow("XML") << QByteArray("<order><lines><line n='1'/></lines></order>");
    }

    void foldsJsonAndXml()
    {
        QFETCH(const QByteArray, body);
        const Explorer explorer(oneQueue());
        explorer.send("work", {textMessage("a", body)});
        explorer.goTo("work");
        auto* text = explorer.find<QsciScintilla>("body");
        const auto isShown = [text](int line) {
            return text->SendScintilla(QsciScintilla::SCI_GETLINEVISIBLE, line) != 0;
        };
        UI_VERIFY(text->lines() > 3);
        text->repaint();
        QTest::mouseClick(text->viewport(), Qt::LeftButton, {}, {6, text->textHeight(0) * 3 / 2});
        QVERIFY(isShown(1) && !isShown(2));
        explorer.screenshot(QString("folded-") + QTest::currentDataTag());
    }

    void opensPackedBodiesAndKeepsTheRawBytes()
    {
        const Explorer explorer(oneQueue());
        const QByteArray sent = gzipped(
            printJson({{"body", QByteArray("<a><b/></a>").toBase64().toStdString()}, {"interchangeId", "i-1"}}));
        explorer.send("work", {textMessage("a", sent)});
        explorer.goTo("work");
        UI_COMPARE(bodyText(explorer), "<a>\n  <b/>\n</a>");
        explorer.screenshot("unwrapped");
        chooseItem(explorer, "bodyFormat", "Text");
        UI_COMPARE(bodyText(explorer), "<a><b/></a>");
        chooseItem(explorer, "bodyLayer", "Unzipped");
        UI_VERIFY(bodyText(explorer).contains("\"interchangeId\": \"i-1\""));
        chooseItem(explorer, "bodyLayer", "As sent");
        UI_VERIFY(bodyText(explorer).startsWith("0000  1f 8b 08"));
        explorer.screenshot("hex");

        const QTemporaryDir folder;
        explorer.click("saveBody");
        chooseFile(explorer, folder.filePath("body"));
        UI_VERIFY(QFile::exists(folder.filePath("body")));
        QCOMPARE(contentsOf(folder.filePath("body")), sent);
        QCOMPARE(explorer.peek("work").at(0).message.body.content(), sent);
    }

    void fetchesTheWholeOfALongBody()
    {
        const Explorer explorer(oneQueue());
        explorer.send("work", {textMessage("short"), textMessage("long", QByteArray(200'000, 'x'))});
        explorer.goTo("work");
        UI_COMPARE(bodyText(explorer), "hello");
        clickRow(messageTable(explorer), 1);
        UI_COMPARE(bodyText(explorer).count('x'), 200'000);
        UI_VERIFY(explorer.find<QsciScintilla>("body")->verticalScrollBar()->maximum() > 0);
    }

    void readsALargeBodyWholeOnlyWhenItIsNeeded()
    {
        const Explorer explorer(oneQueue({.maxMessageSizeInKilobytes = 102'400}));
        const QByteArray body = '[' + QByteArray("1000000,").repeated(530'000) + "0]";
        explorer.host().withEngine([&](engine::Engine& engine) {
            engine.send({"work"}, {encode(textMessage("a", body)), encode(textMessage("b", body))});
        });
        explorer.goTo("work");
        UI_VERIFY(bodyText(explorer).size() > 1'000'000);
        QVERIFY(bodyText(explorer).startsWith("[\n  1000000,\n"));
        QVERIFY(bannerText(explorer, "bodyNotice").startsWith("Only the start"));
        QVERIFY(labelText(explorer, "bodyFacts").startsWith("4.0 MB"));
        explorer.screenshot("large-body");

        const QTemporaryDir folder;
        explorer.click("saveBody");
        chooseFile(explorer, folder.filePath("body"));
        UI_VERIFY(QFile::exists(folder.filePath("body")));
        QVERIFY(contentsOf(folder.filePath("body")) == body);

        clickRow(messageTable(explorer), 1);
        runCommand(explorer, "sendAnother");
        explorer.click("sendMessage");
        UI_COMPARE(labelText(explorer, "summary"), "3 messages");
        UI_COMPARE(columnOf(messageTable(explorer), Column::Size).count("4.0 MB"), 3);
    }

    void followsAClaimCheck()
    {
        RunningBroker broker(oneQueue());
        const HttpResponse stored =
            HttpClient(broker.port()).request("PUT", "/blobs/inbox/order.gz", gzipped("an order"));
        QCOMPARE(stored.status, 201);
        const Explorer explorer(broker.ownerConnectionString());
        explorer.send("work", {textMessage("a", fromJson<QString>(parseJson(stored.body)["url"]).toUtf8())});
        explorer.goTo("work");
        UI_COMPARE(bodyText(explorer), "an order");
        chooseItem(explorer, "bodyLayer", "As sent");
        UI_VERIFY(bodyText(explorer).contains("/blobs/inbox/order.gz"));
    }

    void saysThatAClaimedBlobIsMissing()
    {
        const Explorer explorer(oneQueue());
        explorer.send("work", {textMessage("a", "",
                                           {{"x-claimcheck-container", QString("box")},
                                            {"x-claimcheck-blob", QString("gone")}})});
        explorer.goTo("work");
        QVERIFY(bannerText(explorer, "bodyNotice").contains("gone"));
    }
};

BUSBAR_TEST(MessageDetailsTest);

} // namespace busbar::test

#include "message_details_test.moc"
