#include "flow_rig.h"
#include "model/blob_reference.h"
#include "model/flow_fields.h"
#include "model/wrapper.h"
#include "support/registry.h"

using namespace busbar;

namespace {

const QByteArray documentedJsonWrapper =
    R"({"metadata":{"folder":"in/orders"},"body":"eyJpZCI6N30=","isTestRun":false,"testRunId":null,"interchangeId":"id"})";
const QByteArray documentedXmlWrapper =
    R"(<ConnxioXmlWrapper><Metadata><Item Key="folder">in/orders</Item></Metadata><Body>eyJpZCI6N30=</Body>)"
    "<IsTestRun>false</IsTestRun><TestRunId/><InterchangeId>id</InterchangeId></ConnxioXmlWrapper>";

Flow flowWithSteps(const QString& steps, const QString& trigger = "{'type':'message','entity':'in'}")
{
    return fromJson<Flow>(test::quotedJson("{'name':'f','trigger':" + trigger + ",'steps':[" + steps + "]}"));
}

} // namespace

class FlowFormsTest : public QObject {
    Q_OBJECT

private slots:
    void everyTemplateAndFieldSurvivesItsJson()
    {
        for (const FlowTemplate& one : flowTemplates()) {
            QCOMPARE(fromJson<Flow>(toJson(one.flow)), one.flow);
        }
        using enum FlowField::Type;
        const std::map<FlowField::Type, QString> samples{{Number, "7"}, {Interval, "3 min"}, {Headers, "A: 1\nB: 2"}};
        for (const StepType& type : stepTypes()) {
            Flow flow{.name = "f", .steps = {FlowStep::of(type.kind)}};
            FlowStep& step = flow.steps[0];
            for (const FlowField& field : type.fields) {
                QStringList others = field.type == Flag ? QStringList{"true", "false"} : field.choices();
                others.removeAll(field.text(step));
                field.setText(step, samples.contains(field.type) ? samples.at(field.type) : others.value(0, "a, b"));
            }
            QCOMPARE(toJson(flow)["steps"][0].size(), type.fields.size() + 1);
            QCOMPARE(fromJson<Flow>(toJson(flow)), flow);
        }
    }

    void aMistakeIsNamed_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("cause");
        const QString hook =
            "{'type':'webhook','subscribeUrl':'http://a/','unsubscribeUrl':'http://a/','subscribeBody':";
        QTest::newRow("type") << "{'type':'mail'}" << "step 1: 'mail' is not one of";
        QTest::newRow("key") << "{'type':'delay','seconds':3}" << "step 1: 'seconds' is not a key here";
        QTest::newRow("choice") << "{'type':'http','method':'FETCH'}" << "method: 'FETCH' is not one of POST";
        QTest::newRow("range") << "{'type':'delay','duration':'91 d'}" << "duration: It must be from 0 s to 90 d";
        QTest::newRow("scheme") << "{'type':'http','url':'file:///etc/passwd'}" << "url: It is not an absolute http";
        QTest::newRow("header") << "{'type':'http','url':'http://a/','headers':['no colon']}" << "Header 1 is not";
        QTest::newRow("no hosts") << "{'type':'http','urlFrom':'ReplyTo'}" << "allowedHosts: List the hosts";
        QTest::newRow("wildcard") << "{'type':'unpack','allowedHosts':['*.a']}" << "allowedHosts: Each entry";
        QTest::newRow("target") << "{'type':'send','entity':'t/subscriptions/s'}" << "only to a queue or a topic";
        QTest::newRow("namesakes") << "{'type':'delay'},{'type':'delay','name':'DELAY'}" << "Another step has";
        QTest::newRow("trigger as step") << "{'type':'request','name':'r'}" << "only the trigger";
        QTest::newRow("placeholder") << "{'type':'notify','text':'@{body}'}" << "@{body} is not a placeholder";
        QTest::newRow("no callback") << hook + "'{}'}" << "must hold @{listCallbackUrl()}";
        QTest::newRow("callback outside a string") << hook + "'[@{listCallbackUrl()}]'}" << "not valid JSON";
        QTest::newRow("callback in unsubscribe")
            << hook + "'\\'@{listCallbackUrl()}\\'','unsubscribeBody':'@{listCallbackUrl()}'}"
            << "Only a subscribe body";
    }

    void aMistakeIsNamed()
    {
        QFETCH(QString, steps);
        QFETCH(QString, cause);
        const QString message = test::errorThrownBy([&] { validate(flowWithSteps(steps)); }).message();
        QVERIFY2(message.startsWith("flow 'f': ") && message.contains(cause), qPrintable(message));
    }

    void secretsAreMaskedAndRestoredAndHostsRemainVisible()
    {
        const Flow earlier = flowWithSteps(
            "{'type':'http','url':'https://me:hush@api.test:8443/x?sig=hush','headers':['Cookie:hush','Accept: */*']},"
            "{'type':'send','entity':'q','connectionString':'Endpoint=sb://b.test/;"
            "SharedAccessSignature=SharedAccessSignature sr=b&sig=hush&se=1&skn=p'},"
            "{'type':'unpack','allowedHosts':['files.test']}",
            "{'type':'message','entity':'q','connectionString':'Endpoint=sb://a.test/;SharedAccessKeyName=p;"
            "sharedaccesskey=hush &hush='}");
        Flow masked = withoutSecrets(earlier);
        QVERIFY2(!printJson(toJson(masked)).contains("hush"), printJson(toJson(masked)));
        QCOMPARE(hostsOf(masked), QStringList({"a.test", "api.test:8443", "b.test", "files.test"}));
        QCOMPARE(withSecretsOf(earlier, masked), earlier);
        QVERIFY(test::errorThrownBy([&] { validate(masked); }).message().contains("Enter the secret"));
        masked.enabled = false;
        validate(masked);
    }

    void aHostIsListedByItsWholeNameAndPerhapsItsPort()
    {
        const QStringList hosts{"Files.test", "api.test:443", "[::1]:81"};
        for (const char* url : {"http://files.test:9/", "https://api.test/", "http://[::1]:81/"}) {
            QVERIFY2(isHostListed(QUrl(url), hosts), url);
        }
        for (const char* url : {"http://api.test/", "http://files.test.evil.test/", "http://files.test@evil.test/"}) {
            QVERIFY2(!isHostListed(QUrl(url), hosts), url);
        }
    }

    void wrappersAreReadAndWrittenInBothForms()
    {
        const Wrapper expected{"{\"id\":7}", {{"folder", "in/orders"}}, false, {}, "id"};
        QCOMPARE(findWrapper(documentedJsonWrapper), expected);
        QCOMPARE(findWrapper("\xef\xbb\xbf" + documentedXmlWrapper), expected);
        QCOMPARE(printWrapper(expected, WrapperType::Json), documentedJsonWrapper);
        const Wrapper awkward{QByteArray("\0\xff", 2), {{"<\"&", "a\n]]>"}}, true, "t", "i"};
        for (const WrapperType type : {WrapperType::Json, WrapperType::Xml}) {
            QCOMPARE(parseWrapper(printWrapper(awkward, type), type), awkward);
        }
        QCOMPARE(findWrapper("{\"Body\":\"eA==\"}")->body, "x");
    }

    void otherContentIsNoWrapper()
    {
        for (const QByteArray& content :
             {QByteArray(), '[' + documentedJsonWrapper + ']', printJson({{"body", "eA=="}, {"id", 7}}),
              printJson({{"body", "not Base64!"}}), QByteArray("{\"metadata\":{}}"), documentedXmlWrapper.chopped(3),
              documentedXmlWrapper + "<more/>", "<!DOCTYPE a [<!ENTITY e \"x\">]>" + documentedXmlWrapper}) {
            QVERIFY2(!findWrapper(content), content);
        }
    }

    void aBlobReferenceIsAUrlOrJson()
    {
        QCOMPARE(parseBlobReference(" https://a.test/c/my%20file.json?sig=a%2Bb\r\n").fileName, "my file.json");
        const BlobReference reference =
            parseBlobReference("\xef\xbb\xbf{\"sasuri\":\"https://a.test/c/b?sig=a%2Bb\",\"interchangeId\":\"i\"}");
        QCOMPARE(printBlobReference(reference),
                 "{\"SasUri\":\"https://a.test/c/b?sig=a%2Bb\",\"FileName\":\"b\",\"InterchangeId\":\"i\"}");
        for (const char* body : {"", "/blobs/c/b", "file:///etc/passwd", "{}", "http://a.test/ and more"}) {
            QVERIFY2(!findBlobReference(body), body);
        }
    }
};

BUSBAR_TEST(FlowFormsTest);
#include "flow_forms_test.moc"
