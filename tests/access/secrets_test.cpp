#include "amqp/wire.h"
#include "flows/flow_rig.h"
#include "support/program.h"
#include "support/registry.h"

namespace busbar::test {

/// Puts a real broker's keys wherever a careless client might, and then reads everything that it shows.
class SecretsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    Program m_broker;
    quint16 m_port = 0;
    QStringList m_keys;
    QMap<QString, QByteArray> m_shown;

    HttpResponse asOwner(const QByteArray& method, const QByteArray& target, const QByteArray& body = {}) const
    {
        return HttpClient(m_port).request(method, target, body, {{"Authorization", sasToken(m_keys.first())}});
    }

    void misuseOverHttp(const QByteArray& key)
    {
        HttpClient client(m_port);
        const QByteArray encoded = key.toPercentEncoding();
        client.get("/in/" + key + "?note=" + encoded, {{"Note", "it is " + key}});
        client.request("PATCH", '/' + encoded, "the key is " + key);
        const QByteArray fields = printJson(quotedJson("{'MessageId':'" + key + "','Label':'" + key + "'}"));
        QCOMPARE(client
                     .request("POST", "/in/messages", "the key is " + key,
                              {{"BrokerProperties", fields}, {"User-Agent", key}})
                     .status,
                 201);

        for (const QByteArray& authorization : QByteArrayList{key, "Bearer " + key, "Bearer " + key + 'x',
                                                              basicAuthorization("x", key), sasToken("x", {}, key)}) {
            for (const char* path : {"/in", "/_busbar/keys/none", "/api/Subscribe", "/v2/api/Publish"}) {
                m_shown["errors"] += client.get(path, {{"Authorization", authorization}}).body;
            }
        }
    }

    void misuseOverAmqp(Wire& wire, const QString& key)
    {
        wire.open();
        m_shown["errors"] += wire.putToken("in", key).bytes + wire.putToken("in", sasToken("x", {}, key)).bytes;
        wire.putToken("out", sasToken(key));
        wire.send(amqp::descriptor::Attach, [&](amqp::Writer& writer) {
            writer.string(key).uint32(99).boolean(false).null(3);
            writer.described(amqp::descriptor::Target).list([&] { writer.utf8("out"); });
        });
        wire.expect(amqp::descriptor::Attach);
    }

    /// It calls the broker itself, whose refusal repeats the path.
    QByteArray carelessFlow() const
    {
        const QString keys = m_keys.join('/');
        return printJson(quotedJson(
            QString("{'name':'f','trigger':{'type':'message','entity':'in'},'steps':["
                    "{'type':'notify','text':'@{content} and %1'},"
                    "{'type':'http','method':'PATCH','url':'http://127.0.0.1:%2/hooks/%1','headers':['Note: %1']}]}")
                .arg(keys, QString::number(m_port))));
    }

    void readEverything()
    {
        for (const char* route : {"requests", "activity", "clients", "entities", "info", "flows", "flows/f/runs"}) {
            m_shown[route] = asOwner("GET", QByteArray("/_busbar/") + route).body;
        }
        m_shown["trace"] = asOwner("GET", "/_busbar/trace?id=" + m_keys.first().toUtf8().toPercentEncoding()).body;
        const Json runs = parseJson(m_shown["flows/f/runs"])["runs"];
        for (const Json& run : runs) {
            m_shown["run"] += asOwner("GET", "/_busbar/flows/f/runs/" + fromJson<QString>(run["id"]).toUtf8()).body;
        }
        m_shown["export"] = runBusbar({"topology", "export", "--data", m_folder.path()}).output;
    }

private slots:
    void noKeyIsShownAnywhere()
    {
        const QString given = "a-key+that/the-user-gave=";
        m_port = *ConnectionString::parse(m_broker.serve({"--data", m_folder.path(), "--key", given})).port;
        const RootKeys stored = *readKeys(m_folder.path());
        m_keys = QStringList{given, stored.secondary, stored.local};
        for (const QString name : {"in", "out"}) {
            asOwner("POST", "/_busbar/entities", printJson(quotedJson("{'kind':'queue','path':'" + name + "'}")));
        }
        QCOMPARE(asOwner("PUT", "/_busbar/flows", carelessFlow()).status, 200);
        std::deque<Wire> wires;
        for (const QString& key : m_keys) {
            misuseOverHttp(key.toUtf8());
            misuseOverAmqp(wires.emplace_back(m_port), key);
        }
        waitUntil([&] { return parseJson(asOwner("GET", "/_busbar/flows/f").body)["failed"] == 3; });
        readEverything();
        m_broker.process().kill();
        const ProgramRun run = m_broker.finish();
        m_shown["log"] = run.output + run.errors;

        for (const auto& [place, text] : m_shown.asKeyValueRange()) {
            for (const QString& key : m_keys) {
                QVERIFY2(!QByteArray::fromPercentEncoding(text).contains(key.left(20).toUtf8()), qPrintable(place));
            }
        }
        for (const char* place : {"requests", "activity", "clients", "flows", "run", "trace", "export", "log"}) {
            QVERIFY2(m_shown[place].contains("REDACTED"), place);
        }
    }

    void aFlowKeepsTheKeyThatItDoesNotShow()
    {
        FlowRig rig;
        const QString key = ConnectionString::parse(rig.broker().ownerConnectionString()).key;
        const FlowInfo saved = rig.define(QString("{'type':'webhook','subscribeUrl':'SITE/%1','unsubscribeUrl':'SITE/',"
                                                  "'subscribeBody':'[\\'%1\\',\\'@{listCallbackUrl()}\\']'}")
                                              .arg(key));
        QVERIFY(!printJson(toJson(saved)).contains(key.toUtf8()));
        ask<FlowInfo>(rig.flows(), &client::Flows::save, saved.flow);
        rig.send(messageWith("x"));
        const WebService::Request call = rig.service.waitForRequest(1);
        QCOMPARE(call.target, '/' + key.toUtf8());
        QCOMPARE(fromJson<QString>(call.json()[0]), key);
    }
};

BUSBAR_TEST(SecretsTest);

} // namespace busbar::test

#include "secrets_test.moc"
