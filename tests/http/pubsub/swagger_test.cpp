#include "support/pubsub_client.h"
#include "support/registry.h"
#include "support/running_broker.h"

#include <QProcess>
#include <QTest>

namespace busbar::http {

class SwaggerTest : public QObject {
    Q_OBJECT

    test::RunningBroker m_broker;

    QByteArray document()
    {
        return test::HttpClient(m_broker.port()).get("/swagger/docs/v1", {{"Authorization", ""}}).body;
    }

    /// Debian installs the validator for its own interpreter.
    static int runPython(const QString& program, const QByteArray& input = {})
    {
        QProcess python;
        python.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        python.start(QFile::exists("/usr/bin/python3") ? "/usr/bin/python3" : "python3", {"-c", program});
        python.write(input);
        python.closeWriteChannel();
        return python.waitForFinished(120'000) ? python.exitCode() : -1;
    }

private slots:
    void aPublicValidatorAcceptsIt()
    {
        if (!qEnvironmentVariableIsSet("CI") && runPython("import swagger_spec_validator") != 0) {
            QSKIP("Python's swagger-spec-validator is not installed.");
        }
        const QString validate = "import json, sys\n"
                                 "from swagger_spec_validator import SwaggerValidationError, validator20\n"
                                 "try:\n"
                                 "    validator20.validate_spec(json.load(sys.stdin))\n"
                                 "except SwaggerValidationError as error:\n"
                                 "    print(str(error)[:80], file=sys.stderr)\n"
                                 "    sys.exit(3)\n";
        QCOMPARE(runPython(validate, document()), 0);
        QCOMPARE(runPython(validate, document().replace("\"responses\"", "\"replies\"")), 3);
    }

    void describesTheOperationsThatAnswer()
    {
        const Json swagger = parseJson(document());
        QCOMPARE(fromJson<QString>(swagger.at("host")), QString("localhost:%1").arg(m_broker.port()));
        test::PubSubClient client(m_broker.ownerConnectionString());
        QStringList titles;
        for (const auto& path : swagger.at("paths").items()) {
            const auto operation = path.value().begin();
            titles += fromJson<QString>(operation->at("summary"));
            const QByteArray method = QByteArray::fromStdString(operation.key()).toUpper();
            QCOMPARE(test::errorCodeOf(client.request(method, QByteArray::fromStdString(path.key()), "{}")),
                     "400 InvalidRequest");
        }
        QCOMPARE(titles.join(", "), "Publish message, Subscribe message, Acknowledge message");

        client.subscribe("Billing");
        client.publish("x");
        const Json message = client.receive("Billing").at(0);
        const Json& described = swagger.at("definitions").at("ReceivedMessage").at("properties");
        QCOMPARE(message.size(), described.size());
        for (const auto& member : message.items()) {
            QVERIFY2(described.contains(member.key()), member.key().c_str());
        }
    }
};

BUSBAR_TEST(SwaggerTest);

} // namespace busbar::http

#include "swagger_test.moc"
