#include "amqp/wire.h"
#include "guarded_broker.h"
#include "http/admin_client.h"
#include "model/json.h"
#include "route_table.h"
#include "support/registry.h"

#include <QTest>

namespace busbar::test {

/// Ways to reach with one credential what needs another, or to go on with one that no longer holds.
class SideDoorsTest : public QObject {
    Q_OBJECT

    std::optional<GuardedBroker> m_broker;

    static QByteArray tokenOf(const QString& policy, const QString& entity)
    {
        return sasToken(policyKey(policy, entity), {}, policy);
    }

    static QByteArray json(QByteArray text) { return text.replace('\'', '"'); }

    int status(const QByteArray& authorization, const QByteArray& method, const QByteArray& target,
               const QByteArray& body = {}, const HttpClient::Headers& headers = {})
    {
        return m_broker->call(authorization, method, target, json(body), headers).status;
    }

    static bool sends(Wire& wire, quint32 link)
    {
        wire.transfer(link, bytesOf({}));
        return wire.expect(amqp::descriptor::Disposition).field(4).descriptor() == amqp::descriptor::Accepted;
    }

    static bool isShutOut(Wire& wire)
    {
        return conditionIn(wire.expect(amqp::descriptor::Detach).field(2)) == "amqp:unauthorized-access" &&
               conditionIn(wire.expect(amqp::descriptor::Close).field(0)) == "amqp:unauthorized-access" &&
               wire.isClosedByBroker();
    }

private slots:
    void init() { m_broker.emplace(); }

    void aForwardNeedsRightsOnItsTarget_data()
    {
        QTest::addColumn<QByteArray>("element");
        QTest::addColumn<QByteArray>("header");
        QTest::newRow("messages") << QByteArray("ForwardTo") << QByteArray("ServiceBusSupplementaryAuthorization");
        QTest::newRow("dead letters") << QByteArray("ForwardDeadLetteredMessagesTo")
                                      << QByteArray("ServiceBusDlqSupplementaryAuthorization");
    }

    void aForwardNeedsRightsOnItsTarget()
    {
        const QFETCH(QByteArray, element);
        const QFETCH(QByteArray, header);
        const QByteArray forward = '<' + element + ">sb://localhost/other</" + element + '>';
        const QByteArray setting = "{'f" + element.sliced(1) + "':'other'}";
        const auto statuses = [&](const QByteArray& own, const QByteArray& supplementary) {
            const QByteArray entry = AdminClient::entry("Subscription", forward);
            m_broker->furnish();
            QList<int> all{status(own, "PUT", "/news/subscriptions/new", entry, {{header, supplementary}})};
            all += status(own, "PUT", "/news/subscriptions/all", entry, {{header, supplementary}, {"If-Match", "*"}});
            m_broker->furnish();
            return all << status(own, "PUT", "/_busbar/settings/news/subscriptions/all", setting,
                                 {{header, supplementary}});
        };
        for (const QByteArray& own : {tokenOf("manage", "news"), sasToken(guardedKey, "news")}) {
            for (const QByteArray& lacking : {QByteArray(), own, tokenOf("send", "other"), sasToken("wrong")}) {
                QCOMPARE(statuses(own, lacking), QList({401, 401, 401}));
            }
            for (const QByteArray& enough : {tokenOf("manage", "other"), sasToken(guardedKey, "other"),
                                             QByteArray("Bearer " + entraToken(latestTime))}) {
                QCOMPARE(statuses(own, enough), QList({201, 200, 200}));
            }
        }

        // One that stands may stay.
        AdminClient admin(m_broker->port());
        admin.defaultHeaders["Authorization"] = tokenOf("manage", "news");
        QCOMPARE(admin.edit("/news/subscriptions/all", "Count>10<", "Count>2<").status, 200);
    }

    void anActionReachesNoFurtherThanItsKey()
    {
        const auto act = [&](const QByteArray& token, const QByteArray& action, const char* source = "orders") {
            return status(token, "POST", QByteArray("/_busbar/act/") + source,
                          "{'selection':{},'action':" + action + '}');
        };
        QCOMPARE(act(tokenOf("listen", "orders"), "{'kind':'delete'}"), 401);
        QCOMPARE(act(tokenOf("listen", "orders"), "{'kind':'resubmit'}"), 401);
        QCOMPARE(act(tokenOf("manage", "orders"), "{'kind':'resubmit'}"), 200);
        for (const char* action : {"{'kind':'copy','target':'other'}", "{'kind':'move','target':'other'}"}) {
            QCOMPARE(act(tokenOf("manage", "orders"), action), 401);
            QCOMPARE(act(sasToken(guardedKey, "orders"), action), 401);
            QCOMPARE(act(sasToken(guardedKey), action), 200);
        }
        const char* subscription = "news/subscriptions/all";
        QCOMPARE(act(sasToken(guardedKey, subscription), "{'kind':'resubmitThroughTopic'}", subscription), 401);
        QCOMPARE(act(sasToken(guardedKey, "news"), "{'kind':'resubmitThroughTopic'}", subscription), 200);
    }

    void noSpellingOfAPathReachesAnotherEntity()
    {
        m_broker->create({EntityKind::Queue, {"orders2"}});
        const QByteArray before = m_broker->state();
        for (const QByteArray path :
             {"OTHER", "%6Fther", "%256Fther", "%25256Fther", "//other", "orders2", "orders/../other",
              "orders/%2E%2E/other", "orders%2F..%2Fother", "orders~..~other", "orders/..%5Cother", "orders%00/other",
              "orders/$management/../../other", "sb:%2F%2Forders/other", "sb:%2F%2Forders%2Fother"}) {
            for (const QByteArray& token : {tokenOf("manage", "orders"), sasToken(guardedKey, "orders")}) {
                QVERIFY2(status(token, "POST", '/' + path + "/messages") >= 400, path);
                QVERIFY2(status(token, "DELETE", '/' + path) >= 400, path);
                QVERIFY2(status(token, "POST", "/_busbar/purge/" + path) >= 400, path);
                Wire wire(*m_broker);
                wire.open();
                wire.putToken("orders", token);
                wire.attachSender(path);
                QVERIFY(!wire.refusal().isEmpty());
            }
        }
        QCOMPARE(m_broker->state(), before);
        QCOMPARE(status(tokenOf("send", "orders"), "POST", "//%4Frders/MESSAGES/"), 201);
    }

    void anEntitysKeyDoesNotOpenOneThatIsNamedBelowIt()
    {
        m_broker->create({EntityKind::Queue, {"orders/eu"}});
        QCOMPARE(status(tokenOf("manage", "orders"), "POST", "/orders/eu/messages"), 401);
        QCOMPARE(status(tokenOf("manage", "orders"), "PUT", "/orders/new", AdminClient::entry("Queue", {})), 401);
    }

    void aTokenLearnsNothingOfOtherNames()
    {
        Wire wire(*m_broker);
        wire.open();
        const auto answer = [&](const char* entity, const char* scope) {
            return wire.putToken(entity, sasToken(guardedKey, scope)).property("status-code").toInteger();
        };
        QCOMPARE(answer("absent", "orders"), answer("other", "orders"));
        QCOMPARE(answer("absent", ""), 404);
    }

    void thePublicKeyHasNoWayRoundToTheOwners()
    {
        const QByteArray open = sasToken(emulatorKey.toString());
        for (const char* path : {"/_BUSBAR/Keys", "/%5Fbusbar/%6Beys", "//_busbar//keys/"}) {
            QCOMPARE(status(open, "GET", path), 401);
            QCOMPARE(status(sasToken(guardedKey), "GET", path), 200);
        }
        for (const QByteArray& change :
             {QByteArray("'flows':[") + tableFlow + ']', QByteArray("'removeFlows':['f']")}) {
            QCOMPARE(status(open, "POST", "/_busbar/apply", "{'entities':[]," + change + '}'), 401);
            QCOMPARE(status(sasToken(guardedKey), "POST", "/_busbar/apply", "{'entities':[]," + change + '}'), 200);
        }

        // A policy of the root's name is still only the entity's.
        m_broker->create({.address = {"own"}, .accessPolicies = {{rootPolicyName.toString(), Right::Send, "mine"}}});
        QCOMPARE(status("Bearer mine", "GET", "/_busbar/keys"), 401);
        QCOMPARE(status("Bearer mine", "POST", "/v2/api/Publish"), 401);

        status({}, "POST", "/workflows/" + QByteArray(32, 'a') + "/triggers/manual/paths/invoke");
        QVERIFY(m_broker->call(sasToken(guardedKey), "GET", "/_busbar/requests").body.contains("removeFlows"));
        const QByteArray requests = m_broker->call(open, "GET", "/_busbar/requests").body;
        QVERIFY(!requests.contains("removeFlows") && !requests.contains("DirectApi"));
    }

    void aRegeneratedKeyEndsWhatItOpened()
    {
        const Json keys = parseJson(m_broker->call(sasToken(guardedKey), "GET", "/_busbar/keys").body);
        const auto secondary = fromJson<QString>(keys["secondaryKey"]);
        Wire byPlain(*m_broker);
        QCOMPARE(byPlain.sasl("PLAIN", '\0' + rootPolicyName.toUtf8() + '\0' + guardedKey.toUtf8()), 0);
        byPlain.open();
        byPlain.receiver("orders");
        Wire byToken(*m_broker);
        byToken.open();
        byToken.putToken("orders", sasToken(guardedKey, "orders"));
        byToken.putToken("other", sasToken(secondary, "other"));
        const quint32 withdrawn = byToken.sender("orders");
        const quint32 kept = byToken.sender("other");
        HttpClient stream(m_broker->port());
        QCOMPARE(stream.get("/_busbar/flow-events", {{"Authorization", "Bearer " + guardedKey.toUtf8()}}).status, 200);

        QCOMPARE(status(sasToken(guardedKey), "POST", "/_busbar/keys/regenerate", "{'key':'primary'}"), 200);
        QVERIFY(isShutOut(byPlain));
        QVERIFY(stream.waitForHangUp());
        QCOMPARE(byToken.expect(amqp::descriptor::Detach).field(0).toInteger(), withdrawn);
        QVERIFY(sends(byToken, kept));
        QCOMPARE(status(sasToken(guardedKey), "GET", "/orders"), 401);
    }

    void aChangedPolicyEndsWhatItOpened_data()
    {
        QTest::addColumn<QByteArray>("policies");
        QTest::newRow("deleted") << QByteArray("[]");
        QTest::newRow("another key") << QByteArray("[{'name':'send','rights':['Send'],'primaryKey':'new'}]");
        QTest::newRow("another right") << QByteArray("[{'name':'send','rights':['Listen']}]");
        QTest::newRow("with its entity") << QByteArray();
    }

    void aChangedPolicyEndsWhatItOpened()
    {
        const QFETCH(QByteArray, policies);
        Wire wire(*m_broker);
        wire.open();
        wire.putToken("orders", tokenOf("send", "orders"));
        const quint32 link = wire.sender("orders");
        const QByteArray owner = sasToken(guardedKey);
        QCOMPARE(status(owner, "PUT", "/_busbar/access-policies/other", "{'accessPolicies':[]}"), 200);
        QVERIFY(sends(wire, link));

        QCOMPARE(policies.isEmpty()
                     ? status(owner, "DELETE", "/orders")
                     : status(owner, "PUT", "/_busbar/access-policies/orders", "{'accessPolicies':" + policies + '}'),
                 200);
        QVERIFY(isShutOut(wire));
    }
};

BUSBAR_TEST(SideDoorsTest);

} // namespace busbar::test

#include "side_doors_test.moc"
