#include "support/program.h"
#include "support/registry.h"
#include "support/running_broker.h"
#include "support/shop.h"
#include "topology/files.h"

#include <QStringEncoder>
#include <QTest>

using namespace busbar;
using namespace std::chrono_literals;
using test::ProgramRun;

class ClientCommandsTest : public QObject {
    Q_OBJECT

private:
    ProgramRun run(const QStringList& arguments, const QByteArray& input = {}) const
    {
        return test::runBusbar(arguments + QStringList{"--connection", m_broker->ownerConnectionString()}, input);
    }

    void fillInvoices(int count) const
    {
        m_broker->withEngine([count](engine::Engine& engine) {
            for (int index = 1; index <= count; ++index) {
                engine.send({"invoices"}, {encode({.body = Body::fromData(QByteArray::number(index))})});
            }
        });
    }

    std::unique_ptr<test::RunningBroker> m_broker;

private slots:
    void init() { m_broker = std::make_unique<test::RunningBroker>(test::shopTopology()); }
    void cleanup() { m_broker.reset(); }

    void sendSetsFieldsAndTypedProperties()
    {
        const ProgramRun sent = run({"send", "invoices", "[1,2]", "--subject", "Größe", "--message-id", "m-1", "--ttl",
                                     "1h30min", "-p", "total:int32=250", "-p", "note=[a=b,c]", "-p", "x:y:bool=true"});
        QCOMPARE(sent.output, "Sent message 1 to invoices.\n");

        const Message message =
            fromJson<ReceivedMessage>(run({"peek", "invoices", "--json"}).jsonLines().at(0)).message;
        QCOMPARE(message.body.content(), "[1,2]");
        QCOMPARE(message.subject, "Größe");
        QCOMPARE(message.timeToLive, 90min);
        QCOMPARE(message.properties, (Properties{{"total", qint32(250)}, {"note", QString("[a=b,c]")}, {"x:y", true}}));

        const QByteArray text = run({"peek", "invoices"}).output;
        QVERIFY2(text.contains("  total  int32   250\n") && text.endsWith("Body (5 bytes):\n[1,2]\n"), text);
    }

    void bytesPassThroughButNeverReachATerminalRaw()
    {
        const QByteArray body("\x1B[2J\0\xFF\r\n", 8);
        QCOMPARE(run({"send", "invoices", "--file", "-", "--subject", "\x1B[31m"}, body).status, 0);
        const QByteArray text = run({"peek", "invoices"}).output;
        QVERIFY2(!text.contains('\x1B') && text.contains(body.toBase64()), text);
        QCOMPARE(run({"receive", "invoices", "--body"}).output, body);
        const QByteArray errors = run({"send", "invoices", "--ttl", "\x1B[2J"}).errors;
        QVERIFY2(errors.contains("[2J") && !errors.contains('\x1B'), errors);
    }

    void anUnmatchedMessageIsMadeVisible()
    {
        const ProgramRun sent = run({"send", "orders", "-p", "region=US"});
        QCOMPARE(sent.status, 0);
        QVERIFY2(sent.errors.contains("dropped"), sent.errors);
        QVERIFY(run({"send", "orders", "-p", "region=EU", "--json"}).jsonLines().at(0)["dropped"] == false);
        const QByteArray table = run({"list"}).output.simplified();
        QVERIFY2(table.contains("orders topic - 0 - 1 orders/subscriptions/eu subscription 1 - 0 -"), table);
    }

    void aNumberGivenAsTextIsPointedOut()
    {
        const ProgramRun sent = run({"send", "invoices", "-p", "total=2.5", "-p", "zip=01234", "-p", "id:string=7"});
        QCOMPARE(sent.status, 0);
        QCOMPARE(sent.errors.count('\n'), 1);
        QVERIFY2(sent.errors.contains("total:double=2.5"), sent.errors);
    }

    void lookingForMessagesInATopicSaysWhereTheyAre()
    {
        for (const char* command : {"peek", "search", "dead-letters", "purge"}) {
            QVERIFY2(run({command, "orders"}).errors.contains("orders/subscriptions/NAME"), command);
            QVERIFY2(!run({command, "invoices"}).errors.contains("topic"), command);
        }
    }

    void aMessageFileIsReadAsPowerShellSavesIt()
    {
        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        const QByteArray file = utf16(QString("{\"subject\": \"Größe\",\r\n}\r\n"));
        QCOMPARE(run({"send", "invoices", "--template", "-"}, file).status, 0);
        QVERIFY(run({"peek", "invoices"}).output.contains("Größe"));
        const QStringList explain{"rules", "explain", "--filter", "sys.Label = 'Größe'", "--message", "-", "--json"};
        QVERIFY(test::runBusbar(explain, file).jsonLines().at(0)["verdict"] == "true");
    }

    void peekPagesAndSaysWhenMoreFollow()
    {
        fillInvoices(230);
        const ProgramRun firstPage = run({"peek", "invoices", "--json"});
        QCOMPARE(firstPage.jsonLines().size(), 10U);
        QVERIFY2(firstPage.errors.contains("--from 11"), firstPage.errors);
        QCOMPARE(run({"peek", "invoices", "--all", "--json"}).jsonLines().size(), 230U);
        QCOMPARE(run({"peek", "invoices", "--from", "229", "--body"}).output, "229\n230");
    }

    void receiveRemovesWhatItPrints()
    {
        fillInvoices(230);
        QCOMPARE(run({"receive", "invoices", "-n", "2", "--body"}).output, "1\n2");
        QCOMPARE(run({"receive", "invoices", "--all", "--json"}).jsonLines().size(), 228U);
        QCOMPARE(m_broker->info("invoices").counts.active, 0);
        const ProgramRun none = run({"receive", "invoices", "--wait", "10ms"});
        QCOMPARE(none.status, 0);
        QCOMPARE(none.output, "");
    }

#ifdef Q_OS_LINUX
    void receiveKeepsWhatItCannotPrint_data()
    {
        QTest::addColumn<QString>("redirection");
        QTest::newRow("full disk") << "> /dev/full";
        QTest::newRow("closed") << ">&-";
    }

    void receiveKeepsWhatItCannotPrint()
    {
        QFETCH(const QString, redirection);
        fillInvoices(3);
        test::Program shell;
        const QString program = shell.process().program();
        shell.process().setProgram("sh");
        shell.setVariable("BUSBAR_CONNECTION", m_broker->connectionString());
        shell.start({"-c", R"("$0" receive invoices --all )" + redirection, program});
        const ProgramRun failed = shell.finish();
        QCOMPARE(failed.status, 1);
        QVERIFY2(failed.errors.contains("stays in invoices"), failed.errors);

        const std::vector<Json> kept = run({"receive", "invoices", "--all", "--json"}).jsonLines();
        QCOMPARE(kept.size(), 3U);
        QCOMPARE(fromJson<ReceivedMessage>(kept.front()).stamp.deliveryCount, 0);
    }
#endif

    void sessionsAreReceivedByIdOrInTurn()
    {
        for (const char* session : {"a", "b", "c"}) {
            QCOMPARE(run({"send", "chats", session, "--session", session}).status, 0);
        }
        QCOMPARE(run({"receive", "chats"}).status, 1);
        QCOMPARE(run({"receive", "chats", "--session", "b", "--all", "--body"}).output, "b");
        QCOMPARE(run({"receive", "chats", "--any-session", "--all", "--body"}).output, "a\nc");
    }

    void advancingTheClockDeliversWhatWasScheduled()
    {
        QCOMPARE(run({"send", "invoices", "soon", "--delay", "1h"}).status, 0);
        QCOMPARE(run({"send", "invoices", "later", "--schedule", isoTime(wallTime() + 48h)}).status, 0);
        QCOMPARE(m_broker->info("invoices").counts.scheduled, 2);
        QCOMPARE(test::runBusbar({"clock", "--connection", m_broker->connectionString(), "advance", "2h"}).status, 0);
        QVERIFY(run({"clock"}).output.contains("2 h ahead"));
        QCOMPARE(run({"receive", "invoices", "--all", "--body"}).output, "soon");
    }

    void deadLettersAreResubmittedOrPurged()
    {
        const QString large = "orders/subscriptions/large";
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(run({"send", "orders", "-p", "total=9"}).status, 0);
        }
        const Json dead = run({"peek", large, "--dead-letters", "--json"}).jsonLines().at(0);
        const QString number = QString::number(fromJson<ReceivedMessage>(dead).stamp.sequenceNumber);
        QCOMPARE(run({"resubmit", large, number}).output, "Resubmitted 1 dead letter to orders/subscriptions/large.\n");
        QCOMPARE(run({"purge", large, "--dead-letters", "--json"}).output.left(11), "{\"count\":1,");
        QCOMPARE(run({"resubmit", large, "--all", "--json"}).output.left(11), "{\"count\":0,");
        QCOMPARE(run({"purge", large}).output, "Deleted 1 message from orders/subscriptions/large.\n");
    }

    void exportWritesAFileThatLoads()
    {
        const QTemporaryDir folder;
        const QString file = folder.filePath("topology.json");
        QCOMPARE(run({"topology", "export", file}).status, 0);
        QCOMPARE(topology::readFile(file).topology, test::shopTopology());
        QCOMPARE(run({"topology", "export", folder.filePath("absent/topology.json")}).status, 1);
    }

    void keysShowsHowToConnectAndWhatToTrust()
    {
        const QString text = QString::fromUtf8(run({"keys"}).output);
        QVERIFY(text.contains(m_broker->ownerConnectionString()));
        QVERIFY(text.contains(m_broker->certificatePath()));
        QVERIFY(text.contains("NODE_EXTRA_CA_CERTS"));
        QVERIFY(run({"keys", "--pem"}).output.startsWith("-----BEGIN CERTIFICATE-----"));
    }

    void failuresGoToStandardErrorWithTheirStatus_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("cause");
        const auto row = [](const char* line, int status, const char* cause) {
            QTest::newRow(line) << status << QByteArray(cause);
        };
        row("peek absent", 1, "absent");
        row("send invoices --file absent.txt", 1, "absent.txt");
        row("resubmit invoices 7", 1, "lacks 1 of the numbers");
#ifdef Q_OS_LINUX
        row("send invoices --file /dev/zero", 1, "larger than 200 MiB");
#endif
        row("send absent", 1, "'busbar create' makes");
        row("receive chats", 1, "--any-session");
        row("sned invoices", 2, "There is no command 'sned'. Did you mean send?");
        row("topology aply x", 2, "Did you mean apply?");
        row("list --jsn", 2, "There is no option '--jsn'. Did you mean --json?");
        row("send invoices --body-file=x", 2, "Did you mean --file?");
        row("list --json=no", 2, "--json takes no value.");
        row("--json list", 2, "Put --json after the command.");
        row("send invoices hello world", 2, "'world' is one argument too many");
        row("peek", 2, "ENTITY is missing");
        row("messages move invoices --all", 2, "--to is missing");
        row("peek invoices --count 0", 2, "--count");
        row("peek invoices --count 2 --all", 2, "together");
        row("peek invoices --json --body", 2, "together");
        row("send invoices -p total", 2, "NAME=TEXT");
        row("send invoices -p total:integer=1", 2, "int32");
        row("send invoices --ttl soon", 2, "--ttl");
        row("send invoices --subject a --subject b", 2, "once");
        row("resubmit invoices", 2, "--all");
        row("clock advance", 2, "DURATION");
    }

    void failuresGoToStandardErrorWithTheirStatus()
    {
        QFETCH(const QByteArray, cause);
        const ProgramRun failed = run(QString(QTest::currentDataTag()).split(' '));
        QTEST(failed.status, "status");
        QCOMPARE(failed.output, "");
        QVERIFY2(failed.errors.contains(cause), failed.errors);
    }

    void helpIsOutputAndABareGroupIsBadUsage()
    {
        const ProgramRun help = test::runBusbar({"topology", "export", "--help"});
        QCOMPARE(help.status, 0);
        QVERIFY2(help.output.contains("Usage: busbar topology export"), help.output);
        QCOMPARE(test::runBusbar({"help", "topology", "export"}).output, help.output);
        QVERIFY(test::runBusbar({"peek", "invoices", "--count"}).errors.contains("--count needs a value."));
        QCOMPARE(test::runBusbar({}).status, 2);
        QCOMPARE(test::runBusbar({"topology"}).status, 2);
        QCOMPARE(test::runBusbar({"serve", "--memory", "--data", "x", "--port", "0"}).status, 2);
        QCOMPARE(test::runBusbar({"serve", "--memory", "--port", "70000"}).status, 2);
    }
};

BUSBAR_TEST(ClientCommandsTest);

#include "client_commands_test.moc"
