#include "client/message_files.h"
#include "samples.h"
#include "shop_client.h"
#include "support/registry.h"

#include <QDir>
#include <QStringEncoder>
#include <QTemporaryDir>

using namespace busbar;
using client::ImportMode;
using client::SendTotals;
using test::Messages;

namespace {

QString twoMessageLines()
{
    return R"({"subject": "Größe", "properties": {"n": 1}})"
           "\n"
           R"({"body": "a\nb"})"
           "\n";
}

QByteArray savedWithMark(QStringConverter::Encoding encoding, const QString& text)
{
    return QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
}

std::vector<std::pair<QByteArray, const char*>> badMessageFiles()
{
    const QByteArray good = twoMessageLines().toUtf8();
    return {
        {good + R"({"bdy": "x"})", "line 3: "},
        {good + "\n" + R"({"body": )", "line 4: This is not valid JSON"},
        {good + "[1]", "line 3: Expected an object"},
        {"[" + good, "ends before its array"},
        {good + "{\n\"body\" 1}", "line 3: This is not valid JSON: at line 4"},
        {"{}\n" + twoMessageLines().toLatin1(), "line 2: This is not UTF-8"},
        {good + R"({"body": "x", "bodyCut": true})", "cut"},
        {good + R"({"state": "lost"})", "state"},
        {good.repeated(3000) + "{", "line 6001"},
    };
}

} // namespace

class MessageFilesTest : public QObject {
    Q_OBJECT

private:
    const Address m_invoices{"invoices"};
    const Address m_copy{"copy"};
    QTemporaryDir m_folder;
    const QString m_path = m_folder.filePath("messages.jsonl");
    std::unique_ptr<test::ShopClient> m_shop;
    std::unique_ptr<client::Job> m_job;

    qint64 exportFrom(const Address& source, const MessageSelection& selection = {})
    {
        test::Answer<qint64> answer;
        client::exportMessages(*m_shop->space, source, selection, m_path, *m_job, answer.reply());
        return answer.value();
    }

    SendTotals importTo(const Address& target, ImportMode mode = ImportMode::Restore)
    {
        test::Answer<SendTotals> answer;
        client::importMessages(*m_shop->space, target, m_path, mode, *m_job, answer.reply());
        return answer.value();
    }

    void save(const QByteArray& bytes) const
    {
        QFile file(m_path);
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(bytes);
    }

private slots:
    void init()
    {
        m_shop = std::make_unique<test::ShopClient>();
        m_shop->broker.create({EntityKind::Queue, m_copy});
        m_job = std::make_unique<client::Job>();
    }

    void cleanup() { m_shop.reset(); }

    void aRoundTripLosesNothing()
    {
        m_shop->fillWithEveryState(m_invoices);
        Message full{.timeToLive = std::chrono::days(100),
                     .properties = test::propertiesOfEveryType(),
                     .body = Body::fromData(QByteArray("\0\xFF\r\n", 4))};
        for (const TextField& field : textFields) {
            full.*field.member = "same\n\"ü\"";
        }
        m_shop->send(m_invoices, {full});
        m_shop->send(m_invoices, {test::messageWithUnusualHead()});

        QCOMPARE(exportFrom(m_invoices), 6);
        QVERIFY(importTo(m_copy).restored);
        const Messages before = m_shop->peek(m_invoices);
        const Messages after = m_shop->peek(m_copy);
        QCOMPARE(after.size(), before.size());
        for (std::size_t index = 0; index < before.size(); ++index) {
            QCOMPARE(after[index].message, before[index].message);
            QCOMPARE(after[index].stamp.state, before[index].stamp.state);
            QCOMPARE(after[index].stamp.deliveryCount, before[index].stamp.deliveryCount);
        }
        QCOMPARE(after.at(4).message, full);
        QVERIFY(test::keptItsUnusualHead(after.at(5).message));
    }

    void deadLettersReturnToTheirGroups()
    {
        m_shop->send(m_invoices, std::vector<Message>(3));
        m_shop->act(m_invoices, MessageSelection::of({1, 2}), {.kind = ActionKind::DeadLetter, .reason = "A"});
        m_shop->act(m_invoices, {}, {.kind = ActionKind::DeadLetter, .reason = "B"});
        QCOMPARE(exportFrom(m_invoices.deadLetters(), {.deadLetterReason = "A"}), 2);
        importTo(m_copy.deadLetters());
        QCOMPARE(m_shop->askTools<std::vector<DeadLetterGroup>>(&client::MessageTools::deadLetterGroups, m_copy),
                 (std::vector<DeadLetterGroup>{{"A", {}, 2}}));
    }

    void aTopicIsSentThem()
    {
        m_shop->send(m_invoices, {{.properties = {{"region", QString("EU")}}}, {}});
        exportFrom(m_invoices);
        const SendTotals totals = importTo({"orders"});
        QVERIFY(!totals.restored);
        QCOMPARE(totals.dropped, 1);
        QCOMPARE(m_shop->counts({"orders", "eu"}).total(), 1);
    }

    void aScheduleWrittenByHandIsKept()
    {
        save(printJson({{"scheduledEnqueueTime", "2999-01-01T00:00:00Z"}}));
        importTo(m_copy);
        QCOMPARE(m_shop->counts(m_copy), (StateCounts{.scheduled = 1}));
    }

    void filesAreReadAsPeopleSaveThem_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QString windows = twoMessageLines().replace('\n', "\r\n");
        QTest::newRow("no last line end") << twoMessageLines().trimmed().toUtf8();
        QTest::newRow("blank lines") << twoMessageLines().replace('\n', "\n \n\n").toUtf8();
        QTest::newRow("Notepad") << savedWithMark(QStringConverter::Utf8, windows);
        QTest::newRow("PowerShell") << savedWithMark(QStringConverter::Utf16LE, windows);
        QTest::newRow("an array") << ("[" + twoMessageLines().replace("}\n{", "},{") + "]").toUtf8();
        QTest::newRow("indented") << twoMessageLines().replace(": ", ":\n  ").toUtf8();
        QTest::newRow("a comment") << ("// a \"{\n" + twoMessageLines()).toUtf8();
        QTest::newRow("a character across two reads")
            << QString(QString(65'536 - 16, ' ') + twoMessageLines()).toUtf8();
    }

    void filesAreReadAsPeopleSaveThem()
    {
        QFETCH(const QByteArray, bytes);
        save(bytes);
        QCOMPARE(importTo(m_copy, ImportMode::Send).sent, 2);
        const Messages messages = m_shop->peek(m_copy);
        QCOMPARE(messages.at(0).message.subject, "Größe");
        QCOMPARE(messages.at(1).message.body.content(), "a\nb");
    }

    void aBadLineIsNamedAndNothingIsImported()
    {
        for (const auto& [bytes, cause] : badMessageFiles()) {
            save(bytes);
            const QString message = test::errorThrownBy([&] { importTo(m_copy); }).message();
            QVERIFY2(message.startsWith("messages.jsonl, line") && message.contains(cause), qPrintable(message));
        }
        QCOMPARE(m_shop->counts(m_copy).total(), 0);
    }

    void aCancelledExportLeavesTheOldFile()
    {
        save("old");
        m_shop->send(m_invoices, std::vector<Message>(2500));
        connect(m_job.get(), &client::Job::progressed, m_job.get(), &client::Job::cancel);
        QCOMPARE(exportFrom(m_invoices), 0);
        QCOMPARE(QFileInfo(m_path).size(), 3);
        QTRY_COMPARE(QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden).size(), 1);
    }

    void aCancelledImportSaysHowFarItCame()
    {
        m_shop->send(m_invoices, std::vector<Message>(2500));
        QCOMPARE(exportFrom(m_invoices), 2500);
        connect(m_job.get(), &client::Job::progressed, m_job.get(), &client::Job::cancel);
        const qint64 imported = importTo(m_copy).sent;
        QVERIFY(imported > 0 && imported < 2500);
        QCOMPARE(m_shop->counts(m_copy).total(), imported);
    }
};

BUSBAR_TEST(MessageFilesTest);

#include "message_files_test.moc"
