#include "http/request_log.h"
#include "support/answer.h"
#include "support/registry.h"
#include "support/rig.h"

namespace busbar::http {

class RequestLogTest : public QObject {
    Q_OBJECT

    test::Rig m_rig;
    RootKeys m_keys = RootKeys::random();
    access::Access m_access{m_rig.engine(), m_keys, access::EmulatorKey::Loopback};

    static std::vector<HttpRecord> recordsOf(RequestLog& log, qint64 after = 0)
    {
        return test::ask<std::vector<HttpRecord>>(log, &RequestLog::after, after);
    }

private slots:
    void holdsNoSecretWhereverItWasSent()
    {
        const QByteArray key = m_keys.secondary.toUtf8();
        const Response refusal{.status = 400, .body = "'" + key + "' is not a number."};
        RequestLog log(m_access);
        log.add({.method = "POST",
                 .target = "/a?sig=HUSH&batchSize=" + key.toPercentEncoding(),
                 .headers = {{"Authorization", "Basic HUSH"}, {"Note", key}, {"region", "EU"}},
                 .body = "<PrimaryKey>HUSH</PrimaryKey>" + key},
                {.response = &refusal});

        const HttpRecord record = recordsOf(log).at(0);
        const QByteArray everything = printJson(toJson(record)) + curlCommand(record).toUtf8();
        QVERIFY2(!everything.contains("HUSH") && !everything.contains(key.left(20)), everything);
        QCOMPARE(record.target, "/a?sig=REDACTED&batchSize=REDACTED");
        QCOMPARE(record.headers.back().value, "EU");
        QCOMPARE(record.status, 400);
    }

    void keepsOnlySmallTextBodies()
    {
        RequestLog log(m_access);
        for (const QByteArray& body : {QByteArray(16 * 1024, 'a'), QByteArray(16 * 1024 + 1, 'a'), QByteArray("\xff"),
                                       QByteArray("\x1b[201~")}) {
            log.add({.body = body}, {});
        }
        const std::vector<HttpRecord> records = recordsOf(log);
        QVERIFY(records[0].body && !records[1].body && !records[2].body && !records[3].body);
        QVERIFY(curlCommand(records[1]).endsWith("--data-binary @body"));
    }

    void isBoundedByCountAndBySize()
    {
        RequestLog log(m_access);
        for (int count = 0; count < 1200; ++count) {
            log.add({}, {});
        }
        QCOMPARE(recordsOf(log).front().id, 201);
        QCOMPARE(recordsOf(log, 1198).size(), 2U);
        for (int count = 0; count < 100; ++count) {
            log.add({.headers = {{"Cookie", QByteArray(120'000, 'c')}}}, {});
        }
        QVERIFY(recordsOf(log).size() < 100);
    }
};

BUSBAR_TEST(RequestLogTest);

} // namespace busbar::http

#include "request_log_test.moc"
