#include "blobs/store.h"
#include "flows/flow_rig.h"
#include "guarded_broker.h"
#include "route_table.h"
#include "support/registry.h"

namespace busbar::test {

using namespace std::chrono_literals;

/// Every HTTP route against every kind of credential.
class RoutesTest : public QObject {
    Q_OBJECT

    struct Attempt {
        QByteArray name;
        QByteArray authorization;
        bool isAllowed = false;
    };

    QStringList m_signedRoutes{"GET blobs/{container}/{name...}", "HEAD blobs/{container}/{name...}",
                               "PUT blobs/{container}/{name...}", "* workflows/{id}/triggers/manual/paths/invoke",
                               "* workflows/{id}/runs/{run}/actions/{action}/run"};

    static bool reaches(const Credential& credential, RouteRow::Need need)
    {
        switch (need) {
        case RouteRow::Send:
            return credential.holds(Right::Send);
        case RouteRow::Listen:
            return credential.holds(Right::Listen);
        case RouteRow::Manage:
            return credential.holds(Right::Manage);
        case RouteRow::RootPolicy:
            return credential.reach >= Credential::Public || credential.reach == Credential::OtherPath;
        case RouteRow::Namespace:
            return credential.reach >= Credential::Public;
        default:
            return credential.reach == Credential::Owner;
        }
    }

    /// Each credential in each form that a header can carry it in.
    static std::vector<Attempt> attemptsAt(const RouteRow& row)
    {
        const bool isPubSub = row.need == RouteRow::BasicKey || row.need == RouteRow::BearerKey;
        const bool takesBearerKeys =
            row.need == RouteRow::BearerKey || row.route.contains(" _busbar/") || row.route.contains(" blobs/");
        std::vector<Attempt> attempts;
        for (const Credential& credential : credentialsFor(row.entity.split('/').first())) {
            const auto add = [&](const char* form, const QByteArray& authorization, bool formFits) {
                attempts.push_back({credential.name + form, authorization,
                                    row.need == RouteRow::Nothing || (formFits && reaches(credential, row.need))});
            };
            if (credential.policy.isEmpty()) {
                add("", (access::isEntraToken(credential.token) ? "Bearer " : "") + credential.token, !isPubSub);
            } else {
                const bool isRoot = credential.policy == rootPolicyName;
                add(" as Bearer", "Bearer " + credential.key.toUtf8(), isRoot && takesBearerKeys);
                add(" as Basic", basicAuthorization(credential.key), row.need == RouteRow::BasicKey);
            }
        }
        return attempts;
    }

    /// The form of the credentials decides whether PubSub is meant, so some refusals find no route at all.
    static bool isRefusal(const RouteRow& row, const Attempt& attempt, const HttpResponse& response)
    {
        const bool wentToPubSub = attempt.authorization.startsWith("Basic") && row.need != RouteRow::BasicKey &&
                                  response.body.contains("PubSub has no path");
        return response.status == 401 || wentToPubSub || response.body.contains("Nothing answers");
    }

    static HttpResponse ask(GuardedBroker& broker, const RouteRow& row, const QByteArray& authorization,
                            HttpClient::Headers headers = {})
    {
        headers["If-Match"] = "*";
        return broker.call(authorization, row.method(), row.target(), QByteArray(row.body).replace('\'', '"'), headers);
    }

    static void furnishFor(GuardedBroker& broker, const RouteRow& row)
    {
        broker.furnish();
        if (row.route.contains("flows")) {
            broker.call(sasToken(guardedKey), "PUT", "/_busbar/flows", QByteArray(tableFlow).replace('\'', '"'));
        }
    }

    /// The URL's query replaced with each that must not open it.
    static QList<QByteArray> forgeries(const QByteArray& target, const QByteArray& anotherTarget)
    {
        const QByteArray path = target.left(target.indexOf('?'));
        const QByteArray withoutSignature = target.left(target.indexOf("sig=") + 4);
        return {path, withoutSignature, withoutSignature + QByteArray(43, 'A'), target.chopped(1),
                path + anotherTarget.mid(anotherTarget.indexOf('?'))};
    }

    static QByteArray targetOf(const QUrl& url) { return url.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority); }

private slots:
    void everyRouteHasARow()
    {
        QStringList rows = m_signedRoutes;
        for (const RouteRow& row : routeTable()) {
            rows += row.route;
        }
        for (const QString& route : RunningBroker().withHost([](host::Host& host) { return host.httpRoutes(); })) {
            QVERIFY2(rows.removeOne(route), qPrintable("The table lacks " + route));
        }
        QCOMPARE(rows, QStringList());
    }

    void aRouteOpensOnlyToWhatItNeeds_data()
    {
        QTest::addColumn<RouteRow>("row");
        for (const RouteRow& row : routeTable()) {
            QTest::newRow(row.route) << row;
        }
    }

    void aRouteOpensOnlyToWhatItNeeds()
    {
        const QFETCH(RouteRow, row);
        GuardedBroker broker;
        furnishFor(broker, row);
        std::vector<Attempt> attempts = attemptsAt(row);
        const auto allowed = std::ranges::partition(attempts, std::not_fn(&Attempt::isAllowed));
        QVERIFY(!allowed.empty());

        const QByteArray before = broker.state();
        for (const Attempt& attempt : std::ranges::subrange(attempts.begin(), allowed.begin())) {
            const HttpResponse response = ask(broker, row, attempt.authorization);
            QVERIFY2(isRefusal(row, attempt, response), attempt.name + ": " + response.body);
            QVERIFY2(!response.body.contains(guardedKey.toUtf8()) && !response.body.contains("-key-of-"), attempt.name);
        }

        // A web page gets nothing even where the browser holds the right credentials.
        for (const HttpClient::Headers& page : QList<HttpClient::Headers>{{{"Origin", "https://page.example"}},
                                                                          {{"Origin", "null"}},
                                                                          {{"Host", "page.example"}},
                                                                          {{"Sec-Fetch-Site", "cross-site"}},
                                                                          {{"Sec-Fetch-Site", "same-site"}}}) {
            const HttpResponse response = ask(broker, row, allowed.back().authorization, page);
            QVERIFY2(response.status == 403, page.firstKey());
            QVERIFY(response.header("Access-Control-Allow-Origin").isNull());
        }
        QCOMPARE(broker.state(), before);

        for (const Attempt& attempt : allowed) {
            const HttpResponse response = ask(broker, row, attempt.authorization, {{"Sec-Fetch-Site", "none"}});
            QVERIFY2(response.status == row.status && !isRefusal(row, attempt, response),
                     attempt.name + ": " + QByteArray::number(response.status) + ' ' + response.body);
            QVERIFY(response.header("Access-Control-Allow-Origin").isNull());
            if (row.method() != "GET" && row.need != RouteRow::Nothing) {
                furnishFor(broker, row);
            }
        }
    }

    void aBlobsUrlOpensOnlyWithItsOwnSignature_data()
    {
        QTest::addColumn<QByteArray>("method");
        for (const char* method : {"GET", "HEAD", "PUT"}) {
            QTest::newRow(method) << QByteArray(method);
        }
    }

    void aBlobsUrlOpensOnlyWithItsOwnSignature()
    {
        using enum blobs::Permission;
        const QFETCH(QByteArray, method);
        GuardedBroker broker;
        broker.call(sasToken(guardedKey), "PUT", "/blobs/inbox/a", "content");
        const auto link = [&](const char* name, blobs::Permission permission, Duration validity = 2h) {
            return targetOf(broker.withHost(
                [&](host::Host& host) { return host.blobs().link({"inbox", name}, validity, permission); }));
        };
        const auto [needed, insufficient] = method == "PUT" ? std::pair(Write, Read) : std::pair(Read, Write);
        const QByteArray right = link("a", needed);
        const QByteArray expired = link("a", needed, 1h);
        broker.advanceClock(1h);

        const QByteArrayList signedOtherwise{expired, link("a", insufficient)};
        for (const QByteArray& target : forgeries(right, link("b", needed)) + signedOtherwise) {
            const int status = broker.call({}, method, target, "changed").status;
            QVERIFY2(status == 401 || status == 403, target);
        }
        QCOMPARE(broker.call({}, method, right, "changed", {{"Sec-Fetch-Site", "cross-site"}}).status, 403);
        QCOMPARE(broker.call({}, "GET", link("a", Read)).body, "content");
        QCOMPARE(broker.call({}, method, right, "changed").status, method == "PUT" ? 201 : 200);
    }

    void noSpellingOfABlobsUrlOpensAnotherBlob()
    {
        GuardedBroker broker;
        broker.call(sasToken(guardedKey), "PUT", "/blobs/inbox/a/b", "another");
        broker.call(sasToken(guardedKey), "PUT", "/blobs/inbox/A/b", "its own");
        const QUrl link = broker.withHost([](host::Host& host) { return host.blobs().link({"inbox", "A/b"}, 1h); });
        QCOMPARE(broker.call({}, "GET", targetOf(link).replace("inbox/", "inbox%2F")).body, "its own");
    }

    void aFlowsUrlsOpenOnlyWithTheirOwnSignatures()
    {
        FlowRig rig;
        const FlowInfo flow = rig.define("{'type':'webhook','subscribeUrl':'SITE/','unsubscribeUrl':'SITE/',"
                                         "'subscribeBody':'[\\'@{listCallbackUrl()}\\']'}",
                                         "'type':'request'");
        HttpClient client(rig.broker().port());
        const auto post = [&](const QByteArray& target, const QByteArray& authorization = {}) {
            return client.request("POST", target, {}, {{"Authorization", authorization}}).status;
        };
        const QByteArray trigger = targetOf(QUrl(flow.triggerUrl));
        QCOMPARE(post(trigger), 202);
        const QByteArray callback = targetOf(QUrl(fromJson<QString>(rig.service.waitForRequest(1).json()[0])));

        const QByteArray owner = sasToken(ConnectionString::parse(rig.broker().ownerConnectionString()).key);
        for (const QByteArray& target : forgeries(trigger, callback) + forgeries(callback, trigger)) {
            QVERIFY2(post(target) == 401 && post(target, owner) == 401, target);
        }
        for (const QByteArray& target : {trigger, callback}) {
            QCOMPARE(client.request("POST", target, {}, {{"Authorization", ""}, {"Origin", "null"}}).status, 403);
        }
        QCOMPARE(rig.runs().size(), 1U);
        QCOMPARE(post(callback), 202);

        QCOMPARE(post("/_busbar/flows/f/regenerate-key", owner), 200);
        QCOMPARE(post(trigger), 401);
        QCOMPARE(post(callback), 401);
    }

    void aWebPageGetsNoPreflightAndNoWebSocket()
    {
        GuardedBroker broker;
        const HttpResponse preflight =
            broker.call({}, "OPTIONS", "/orders/messages", {},
                        {{"Origin", "https://page.example"}, {"Access-Control-Request-Method", "POST"}});
        QCOMPARE(preflight.status, 403);
        QVERIFY(preflight.header("Access-Control-Allow-Origin").isNull());

        const auto shakeHands = [&](HttpClient::Headers headers) {
            headers.insert({{"Content-Length", ""},
                            {"Connection", "Upgrade"},
                            {"Upgrade", "websocket"},
                            {"Sec-WebSocket-Version", "13"},
                            {"Sec-WebSocket-Key", "AAECAwQFBgcICQoLDA0ODw=="}});
            return broker.call({}, "GET", "/$servicebus/websocket", {}, headers).status;
        };
        QCOMPARE(shakeHands({}), 101);
        QCOMPARE(shakeHands({{"Origin", "https://page.example"}}), 403);
        QCOMPARE(shakeHands({{"Origin", "http://page.example"}, {"Host", "page.example"}}), 403);
    }
};

BUSBAR_TEST(RoutesTest);

} // namespace busbar::test

#include "routes_test.moc"
