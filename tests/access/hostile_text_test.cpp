#include "flows/flow_rig.h"
#include "http/admin_client.h"
#include "model/http_record.h"
#include "support/registry.h"

#include <QDirIterator>
#include <QProcess>
#include <QStandardPaths>

namespace busbar::test {

/// Names and text that would mean something to a file system, an HTTP parser, a browser or a shell.
class HostileTextTest : public QObject {
    Q_OBJECT

    QString m_breakOut = "a\r\nInjected: 1\r\n\r\nHTTP/1.1 200 OK\n";

    static QByteArray targetIn(const HttpResponse& links)
    {
        return QUrl(fromJson<QString>(parseJson(links.body)["url"]))
            .toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority);
    }

    static HttpRecord lastRequest(HttpClient& client)
    {
        Json record = parseJson(client.get("/_busbar/requests").body)["requests"].back();
        record.erase("curl");
        return fromJson<HttpRecord>(record);
    }

private slots:
    void noNameBecomesAFile()
    {
        const QTemporaryDir outer;
        host::Options options = RunningBroker::defaults();
        options.dataFolder = outer.filePath("a/b/data");
        const RunningBroker broker(options);
        AdminClient client(broker.port());
        QByteArrayList names{"../out",  "../../out", "x/../../../out", "..\\..\\out", "C:\\out", "C:out",    "CON",
                             "nul.txt", "x/COM1",    "out:stream",     "out. ",       "~/out",   "keys.json"};
        names << "%2E%2E%2Fout" << "\xc0\xae\xc0\xae/out" << QStringView(u"\uff0e\uff0e\uff0fout").toUtf8()
              << QByteArray("out\0.txt", 8) << outer.filePath("out").toUtf8();

        int stored = 0;
        for (const QByteArray& name : names) {
            for (const QByteArray& spelling : {name.toPercentEncoding(), name.toPercentEncoding("/\\:")}) {
                if (client.create("Queue", '/' + spelling).status == 201) {
                    QCOMPARE(client.request("POST", '/' + spelling + "/messages", name).status, 201);
                }
                QVERIFY(client.request("PUT", "/blobs/" + spelling + "/a", name).status < 500);
                const HttpResponse links = client.request("PUT", "/blobs/inbox/" + spelling, name);
                QVERIFY2(links.status == 400 || client.get(targetIn(links)).body == name, spelling);
                stored += links.status == 201 ? 1 : 0;
            }
        }
        QVERIFY(stored >= 20);
        for (const char* path : {"../keys.json", "inbox/../../keys.json", "inbox/..%5C..%5Ckeys.json"}) {
            QCOMPARE(client.get(QByteArray("/_busbar/blob?path=") + path).status, 404);
        }

        const QRegularExpression own(R"(\Aa/b/data/(blobs/[0-9a-f]{32}|(?!out|con|nul)[a-z.-]+)\z)");
        for (QDirIterator files(outer.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();) {
            const QString path = QDir(outer.path()).relativeFilePath(files.next());
            QVERIFY2(own.match(path).hasMatch(), qPrintable(path));
        }
    }

    void aMessageAddsNoHeaderOfItsOwnToAnAnswer()
    {
        RunningBroker broker(Topology{{{.address = {"orders"}}}});
        Message message = messageWith("body", {{"note", m_breakOut}, {m_breakOut, true}});
        for (const char* name : {"Content-Length", "Transfer-Encoding", "Access-Control-Allow-Origin", "Set-Cookie"}) {
            message.properties.push_back({name, qint64{1}});
        }
        message.contentType = message.subject = m_breakOut;
        broker.withEngine([&](engine::Engine& engine) { engine.send({"orders"}, {encode(message)}); });

        HttpClient client(broker.port());
        const HttpResponse answer = client.request("DELETE", "/orders/messages/head");
        QByteArrayList names;
        for (const auto& [name, value] : answer.headers) {
            names += name;
        }
        QCOMPARE(names.join(' '), "BrokerProperties note Content-Type Content-Length Date Connection");
        QCOMPARE(fromJson<QString>(parseJson(answer.header("note"))), m_breakOut);
        QCOMPARE(answer.body, "body");
        QVERIFY(client.get("/health").body.contains("healthy"));
    }

    void aPathInAnErrorStaysText()
    {
        const RunningBroker broker;
        const HttpResponse refusal = HttpClient(broker.port()).request("PATCH", "/%3Cscript%3E%0D%0AInjected:%201");
        QVERIFY(refusal.header("Injected").isNull());
        QVERIFY(atom::parseXml(refusal.body).textOf(u"Detail")->contains("/<script>"));
    }

    void aMessageAddsNothingToAFlowsRequest()
    {
        FlowRig rig;
        rig.define("{'type':'http','url':'SITE/'},"
                   "{'type':'webhook','subscribeUrl':'SITE/','unsubscribeUrl':'SITE/',"
                   "'subscribeBody':'[\\'@{subject}\\',\\'@{listCallbackUrl()}\\']'}");
        Message message = messageWith("body");
        message.contentType = m_breakOut;
        message.subject = "\",\"@{listCallbackUrl()}\\";
        rig.send(message);

        const WebService::Request call = rig.service.waitForRequest(1);
        QVERIFY(!call.headers.contains("injected"));
        QCOMPARE(call.body, "body");
        const Json subscription = rig.service.waitForRequest(2).json();
        QCOMPARE(subscription.size(), 2U);
        QCOMPARE(fromJson<QString>(subscription[0]), *message.subject);
    }

    void aBlobIsNoPageOfTheBrokersOrigin()
    {
        const RunningBroker broker;
        HttpClient client(broker.port());
        for (const char* type : {"text/html", "image/svg+xml", ""}) {
            const QByteArray link =
                targetIn(client.request("PUT", "/blobs/inbox/a.html", "<script/>", {{"Content-Type", type}}));
            for (const char* range : {"", "bytes=0-"}) {
                const HttpResponse blob = client.get(link, {{"Range", range}});
                QCOMPARE(blob.header("Content-Security-Policy"), "sandbox; default-src 'none'");
                QCOMPARE(blob.header("X-Content-Type-Options"), "nosniff");
            }
        }
    }

    void aCopiedCommandRepeatsItsRequestAndDoesNothingElse_data()
    {
        QTest::addColumn<QByteArray>("method");
        QTest::addColumn<QByteArray>("target");
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const QByteArray& method, const QByteArray& target,
                            const QByteArray& text) { QTest::newRow(name) << method << target << text; };
        row("quotes", "POST", "/a';>made;'?b='", "'; touch made; '\" \\");
        row("substitutions", "`true`", "/$(>made)", "$(touch made) `touch made` $HOME !!");
        row("curl's own", "-o", "/{a,b}[1-2]", "@made");
        row("dots", "POST", "/a/../health", "-o made");
    }

    void aCopiedCommandRepeatsItsRequestAndDoesNothingElse()
    {
        if (QStandardPaths::findExecutable("curl").isEmpty() || QStandardPaths::findExecutable("sh").isEmpty()) {
            QSKIP("It needs curl and a POSIX shell.");
        }
        const QFETCH(QByteArray, method);
        const QFETCH(QByteArray, target);
        const QFETCH(QByteArray, text);
        const RunningBroker broker(Topology{{{.address = {"orders"}}}});
        HttpClient client(broker.port());
        const QTemporaryDir folder;
        QFile body(folder.filePath("body")); // Where a command finds one that was refused unread.
        QVERIFY(body.open(QIODevice::WriteOnly | QIODevice::Unbuffered) && body.write(text + '\n' + text) > 0);
        const auto repeated = [&](const QByteArray& how, const QByteArray& where) {
            client.request(how, where, text + '\n' + text, {{"Note", text}});
            const HttpRecord original = lastRequest(client);
            QString command = curlCommand(original);
            QProcess shell;
            shell.setWorkingDirectory(folder.path());
            shell.start("sh", {"-c", command.replace("SharedAccessSignature REDACTED", sasToken("SAS_KEY_VALUE")) +
                                         " --silent --noproxy '*'"});
            shell.waitForFinished(60'000);
            const HttpRecord copy = lastRequest(client);
            return copy.id == original.id + 2 && copy.method == how && copy.target == where &&
                   copy.bodySize == original.bodySize &&
                   std::ranges::count(copy.headers, HttpRecord::Header{"Note", text}) == 1;
        };
        QVERIFY(repeated(method, target));
        QVERIFY(repeated("POST", "/orders/messages"));
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList{"body"});
        for (int copies = 0; copies < 2; ++copies) {
            QCOMPARE(client.request("DELETE", "/orders/messages/head?timeout=0").body, text + '\n' + text);
        }
    }
};

BUSBAR_TEST(HostileTextTest);

} // namespace busbar::test

#include "hostile_text_test.moc"
