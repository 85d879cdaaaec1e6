#include "model/connection_string.h"
#include "model/error.h"
#include "support/registry.h"

#include <QTest>

namespace busbar {

class ConnectionStringTest : public QObject {
    Q_OBJECT

private slots:
    void printsTheEmulatorsOwnString()
    {
        const QString text = "Endpoint=sb://localhost;SharedAccessKeyName=RootManageSharedAccessKey;"
                             "SharedAccessKey=SAS_KEY_VALUE;UseDevelopmentEmulator=true;";
        QCOMPARE(ConnectionString::emulator().toString(), text);
        QVERIFY(ConnectionString::parse(text) == ConnectionString::emulator());
    }

    void readsUntidyStrings()
    {
        const auto parsed = ConnectionString::parse(" endpoint = sb://[::1]:5673/ ; SHAREDACCESSKEYNAME=sender;"
                                                    "SharedAccessKey=a+b/c==;TransportType=Amqp;EntityPath=team/in\n");
        QCOMPARE(parsed.host, "::1");
        QCOMPARE(parsed.port, 5673);
        QCOMPARE(parsed.policy, "sender");
        QCOMPARE(parsed.key, "a+b/c==");
        QCOMPARE(parsed.entityPath, "team/in");
        QVERIFY(ConnectionString::parse(parsed.toString()) == parsed);
    }

    void findsTheHttpAddress_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("url");
        QTest::newRow("emulator") << "Endpoint=sb://localhost;UseDevelopmentEmulator=true" << "http://localhost:5300";
        QTest::newRow("port") << "Endpoint=sb://localhost:81;UseDevelopmentEmulator=True" << "http://localhost:81";
        QTest::newRow("TLS") << "Endpoint=sb://bus.example/" << "https://bus.example";
    }

    void findsTheHttpAddress()
    {
        QFETCH(QString, text);
        QTEST(ConnectionString::parse(text + ";SharedAccessKeyName=a;SharedAccessKey=b").httpUrl().toString(), "url");
    }

    void namesWhatIsMissingButNeverTheKey_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("missing");
        QTest::newRow("no endpoint") << "SharedAccessKeyName=a;SharedAccessKey=hush" << "Endpoint";
        QTest::newRow("bad port") << "Endpoint=sb://a:99999;SharedAccessKeyName=a;SharedAccessKey=hush" << "Endpoint";
        QTest::newRow("no policy") << "Endpoint=sb://a;SharedAccessKey=hush" << "SharedAccessKeyName";
    }

    void namesWhatIsMissingButNeverTheKey()
    {
        QFETCH(QString, text);
        QFETCH(QString, missing);
        try {
            ConnectionString::parse(text);
            QFAIL("It was accepted.");
        } catch (const Error& error) {
            QVERIFY(error.message().contains(missing));
            QVERIFY(!error.message().contains("hush"));
        }
    }

    void signsAsTheSdksDo()
    {
        const SasToken token =
            SasToken::sign("sb://localhost/queue.1", "p", "SAS_KEY_VALUE", Time(std::chrono::seconds(1'900'000'000)));
        QCOMPARE(token.toString(), "SharedAccessSignature sr=sb%3A%2F%2Flocalhost%2Fqueue.1&"
                                   "sig=knmkMTo9fvGalZkHbE1JcTm5b3gYuTFlfHSuxO8LeN0%3D&se=1900000000&skn=p");
    }

    void readsATokensFieldsInAnyOrder()
    {
        const SasToken token = SasToken::parse("SharedAccessSignature skn=p&se=1900000000&"
                                               "sig=knmkMTo9fvGalZkHbE1JcTm5b3gYuTFlfHSuxO8LeN0%3d&"
                                               "sr=sb%3A%2F%2Flocalhost%2Fqueue.1");
        QCOMPARE(token.resource(), "sb://localhost/queue.1");
        QCOMPARE(token.policy(), "p");
        QVERIFY(token.isSignedWith("SAS_KEY_VALUE"));
        QVERIFY(!token.isSignedWith("SAS_KEY_VALUE2"));
    }

    void capsAnAbsurdExpiry()
    {
        const SasToken token = SasToken::parse("SharedAccessSignature sr=a&sig=b&se=9223372036854775807&skn=c");
        QVERIFY(token.expiresAt() > wallTime() && token.expiresAt() <= latestTime);
    }

    void refusesIncompleteTokens()
    {
        for (const char* text : {"", "Bearer x", "SharedAccessSignature sr=a&se=1&skn=c",
                                 "SharedAccessSignature sr=a&sig=b&se=soon&skn=c"}) {
            QVERIFY_THROWS_EXCEPTION(Error, SasToken::parse(text));
        }
    }

    void passesAReadyMadeSignatureOn()
    {
        const QString signature = "SharedAccessSignature sr=a&sig=b&se=1&skn=c";
        QCOMPARE(ConnectionString::parse("Endpoint=sb://a;SharedAccessSignature=" + signature).token({}), signature);
    }

    void makesKeysOfAzuresLength()
    {
        QCOMPARE(randomKey().size(), 44);
        QVERIFY(randomKey() != randomKey());
    }
};

BUSBAR_TEST(ConnectionStringTest);

} // namespace busbar

#include "connection_string_test.moc"
