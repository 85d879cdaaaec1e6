#include "access/access.h"
#include "engine/engine.h"
#include "store/open.h"
#include "support/http_client.h"
#include "support/registry.h"

#include <QTest>

namespace busbar::access {

using namespace std::chrono_literals;
using test::entraToken;
using test::sasToken;

class AccessTest : public QObject {
    Q_OBJECT

    std::unique_ptr<engine::Storage> m_storage = store::openInMemory();
    engine::Clock m_clock;
    engine::Engine m_engine{*m_storage, m_clock};
    Access m_access{m_engine, {"first", "second"}, EmulatorKey::Loopback};
    QString m_root = rootPolicyName.toString();

    /// Empty if it is accepted.
    static QString refusalOf(const std::function<void()>& check)
    {
        try {
            check();
            return {};
        } catch (const Error& error) {
            return error.kind() == ErrorKind::Unauthorized ? error.message() : QString();
        }
    }

    QString refusalOf(const QString& token, const QString& path = {}) const
    {
        return refusalOf([&] { m_access.checkToken(token, path, true); });
    }

private slots:
    void initTestCase()
    {
        m_engine.create({.address = {"orders"}, .accessPolicies = {{"sender", Right::Send, "s1", "s2"}}});
        m_engine.create({.address = {"orders/eu"}});
        m_engine.create(
            {.kind = EntityKind::Topic, .address = {"news"}, .accessPolicies = {{"reader", Right::Listen, "r1"}}});
    }

    void eitherRootKeyOpensEverythingFromAnywhere()
    {
        for (const char* key : {"first", "second"}) {
            for (const Grant& grant :
                 {m_access.checkToken(sasToken(key), "orders", false), m_access.checkKey(m_root, key, false)}) {
                QVERIFY(grant.isOwner);
                QVERIFY(grant.allows("", Right::Manage));
                QVERIFY(grant.allows("news/subscriptions/a/$deadletterqueue", Right::Listen));
            }
        }
    }

    void refusesAWrongKeyWithoutRepeatingIt()
    {
        QVERIFY(refusalOf(sasToken("third")).contains("InvalidSignature"));
        QVERIFY(refusalOf(sasToken("first", "", "other")).contains("'other'"));
        QVERIFY(refusalOf("first").contains("neither"));
        const QString refusal = refusalOf([&] { m_access.checkKey(m_root, "third", true); });
        QVERIFY(!refusal.isEmpty() && !refusal.contains("third"));
    }

    void refusesATokenThatWasAltered()
    {
        QVERIFY(refusalOf(sasToken("first", "orders").replace("orders", "news")).contains("InvalidSignature"));
        QVERIFY(refusalOf(sasToken("first").replace("se=", "se=1")).contains("InvalidSignature"));
    }

    void expiryFollowsTheWallClock()
    {
        QVERIFY(refusalOf(SasToken::sign("sb://localhost", m_root, "first", wallTime() - 1s).toString())
                    .contains("expired"));
        QVERIFY(refusalOf(entraToken(wallTime() - 1s)).contains("expired"));
        m_clock.advance(48h);
        QCOMPARE(refusalOf(sasToken("first")), QString());
    }

    void aTokenCoversWholeSegments_data()
    {
        QTest::addColumn<QString>("resource");
        QTest::addColumn<QString>("path");
        QTest::addColumn<bool>("allowed");
        QTest::newRow("namespace") << "amqps://localhost" << "orders" << true;
        QTest::newRow("no scheme") << "localhost:5672" << "orders" << true;
        QTest::newRow("itself") << "sb://localhost:5672/Orders/" << "orders" << true;
        QTest::newRow("below") << "sb://localhost/orders" << "orders/$management" << true;
        QTest::newRow("query") << "http://localhost/orders?api-version=2021-05" << "orders" << true;
        QTest::newRow("tilde") << "sb://localhost/orders~eu" << "orders/eu" << true;
        QTest::newRow("longer name") << "sb://localhost/orders" << "orders2" << false;
        QTest::newRow("above") << "sb://localhost/news/subscriptions/a" << "news" << false;
        QTest::newRow("namespace itself") << "sb://localhost/orders" << "" << false;
    }

    void aTokenCoversWholeSegments()
    {
        QFETCH(QString, resource);
        QFETCH(QString, path);
        const QString token = SasToken::sign(resource, m_root, "first", wallTime() + 1h).toString();
        QTEST(m_access.checkToken(token, path, true).allows(path, Right::Send), "allowed");
    }

    void aRootTokenForOneEntityDoesNotOpenTheKeys()
    {
        const Grant grant = m_access.checkToken(sasToken("first", "orders"), "orders", true);
        QVERIFY(refusalOf([&] { grant.requireOwner(); }).contains("secret key"));
    }

    void publicCredentialsFollowTheSetting_data()
    {
        QTest::addColumn<int>("setting");
        QTest::addColumn<bool>("isLoopback");
        QTest::addColumn<bool>("accepted");
        QTest::newRow("default, near") << static_cast<int>(EmulatorKey::Loopback) << true << true;
        QTest::newRow("default, far") << static_cast<int>(EmulatorKey::Loopback) << false << false;
        QTest::newRow("anywhere, far") << static_cast<int>(EmulatorKey::Anywhere) << false << true;
        QTest::newRow("off, near") << static_cast<int>(EmulatorKey::Off) << true << false;
    }

    void publicCredentialsFollowTheSetting()
    {
        QFETCH(int, setting);
        QFETCH(bool, isLoopback);
        QFETCH(bool, accepted);
        const Access access(m_engine, {"first", "second"}, static_cast<EmulatorKey>(setting));
        const std::vector<std::function<Grant()>> checks{
            [&] { return access.checkToken(sasToken("SAS_KEY_VALUE"), "orders", isLoopback); },
            [&] { return access.checkToken(entraToken(wallTime() + 1h), "orders", isLoopback); },
            [&] { return access.checkKey(m_root, "SAS_KEY_VALUE", isLoopback); },
        };
        for (const auto& check : checks) {
            if (accepted) {
                QVERIFY(check().allows("orders", Right::Manage));
                QVERIFY(!check().isOwner);
            } else {
                QVERIFY(refusalOf(check).contains("--emulator-key"));
            }
        }
    }

    void anEntitysPolicyHoldsItsRightsThereAlone()
    {
        // .NET signs the whole namespace, whichever policy it has.
        for (const Grant& grant :
             {m_access.checkToken(sasToken("s2", "", "sender"), "sb://localhost/orders/$management", false),
              m_access.checkKey("sender", "s1", false)}) {
            QVERIFY(!grant.isOwner);
            QVERIFY(grant.allows("Orders", Right::Send));
            QVERIFY(refusalOf([&] { grant.require("orders", Right::Listen); }).contains("'Listen'"));
            QVERIFY(refusalOf([&] { grant.require("orders/eu", Right::Send); }).contains("'orders' only"));
            QVERIFY(!grant.allows("news", Right::Send));
            QVERIFY(!grant.allows("", Right::Send));
        }
        QVERIFY(refusalOf(sasToken("s1", "", "sender"), "news").contains("InvalidSignature"));
    }

    void aTopicsPolicyReachesItsSubscriptions()
    {
        const QString path = "news/Subscriptions/a/$DeadLetterQueue";
        QVERIFY(m_access.checkToken(sasToken("r1", "news", "reader"), path, false).allows(path, Right::Listen));
    }

    void aMissingSecondaryKeyIsNotAnEmptyOne()
    {
        QVERIFY(!refusalOf(sasToken("", "news", "reader"), "news").isEmpty());
        QVERIFY(!refusalOf([&] { m_access.checkKey("reader", "", true); }).isEmpty());
    }
};

BUSBAR_TEST(AccessTest);

} // namespace busbar::access

#include "access_test.moc"
