#include "model/http_record.h"
#include "support/registry.h"

#include <QProcess>
#include <QTest>

namespace busbar {

class HttpRecordTest : public QObject {
    Q_OBJECT

private slots:
    void masksSecretsAndNothingElse()
    {
        for (const QString text : {
                 "/blobs/a/b?se=2027&sp=r&sig=HUSH&x=1",
                 "Endpoint=sb://x;SharedAccessKeyName=Root;SharedAccessKey=HUSH;EntityPath=q",
                 "{\"primaryKey\": \"HUSH\", \"LockToken\": \"1\", \"partitionKey\": \"p\"}",
                 "{\"callbackUrl\":\"http://h/run?sv=1.0\\u0026sig=HUSH\"}",
                 "<KeyName>k</KeyName><PrimaryKey>HUSH</PrimaryKey>",
                 "https://user:HUSH@host/path?code=HUSH",
                 "filter=code=1&design=2",
             }) {
            QCOMPARE(withoutSecrets(text), QString(text).replace("HUSH", "REDACTED"));
        }
        QCOMPARE(headerWithoutSecrets("authorization", "Basic abc="), "Basic REDACTED");
        QCOMPARE(headerWithoutSecrets("ServiceBusSupplementaryAuthorization", "abc def"), "REDACTED");
        QCOMPARE(headerWithoutSecrets("X-Api-Key", "abc"), "REDACTED");
        QCOMPARE(headerWithoutSecrets("region", "\"EU\""), "\"EU\"");
    }

    void aShellReadsEachPartAsText()
    {
#ifdef Q_OS_WIN
        QSKIP("There is no POSIX shell.");
#endif
        const QString awkward = "it's $(echo x) `echo y` \\ \"z\"\n@file";
        const HttpRecord record{.method = "POST",
                                .origin = "http://localhost:1",
                                .target = "/a?b=[1]&c='",
                                .headers = {{"Host", "localhost"}, {"Content-Type", "$HOME"}},
                                .bodySize = 1,
                                .body = awkward};
        QProcess shell;
        shell.start("sh", {"-c", "curl() { printf '%s|' \"$@\"; }\n" + curlCommand(record)});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(QString::fromUtf8(shell.readAll()),
                 "--globoff|-X|POST|http://localhost:1/a?b=[1]&c='|-H|Content-Type: $HOME|--data-raw|" + awkward + '|');
        QVERIFY(fromJson<HttpRecord>(toJson(record)) == record);
    }
};

BUSBAR_TEST(HttpRecordTest);

} // namespace busbar

#include "http_record_test.moc"
