#include "client/diagnostics.h"
#include "shop_client.h"
#include "support/http_client.h"
#include "support/registry.h"

#include <QTcpServer>

using namespace busbar;
using namespace std::chrono_literals;
using client::Diagnostics;
using client::Namespace;

class DiagnosticsTest : public QObject {
    Q_OBJECT

private:
    std::unique_ptr<test::ShopClient> m_shop;

    template <typename T = Done, typename Method, typename... Parameters>
    T ask(Method method, const Parameters&... parameters)
    {
        return test::ask<T>(*m_shop->space->diagnostics(), method, parameters...);
    }

    bool isBusbarAt(quint16 port, const QString& key = emulatorKey.toString())
    {
        ConnectionString address = ConnectionString::emulator();
        address.host = "127.0.0.1";
        address.port = port;
        address.key = key;
        test::Answer<std::shared_ptr<Namespace>> answer;
        client::connectToAny(address.toString(), this, answer.reply());
        return answer.value()->diagnostics() != nullptr;
    }

private slots:
    void init() { m_shop = std::make_unique<test::ShopClient>(); }
    void cleanup() { m_shop.reset(); }

    void theTraceSaysWhyAnOrderNeverArrived()
    {
        const QString id = "order 7+&/%41";
        m_shop->send({"orders"}, {{.messageId = id, .properties = {{"region", QString("eu")}}}});
        const Journey found = ask<TraceResult>(&Diagnostics::findJourneys, id).journeys.at(0);
        QVERIFY(found.events.front().detail.contains("control API"));
        QCOMPARE(found.events.back().kind, TraceKind::Unmatched);

        const auto events = ask<Journey>(&Diagnostics::journey, found.id).events;
        const auto routed = std::ranges::find(events, TraceKind::Routed, &TraceEvent::kind);
        QCOMPARE(routed->rules.size(), 2U);

        using Events = std::vector<TraceEvent>;
        QCOMPARE(ask<Events>(&Diagnostics::activity, client::ActivityRequest{.onlyProblems = true}).size(), 1U);
        QVERIFY(ask<Events>(&Diagnostics::activity, client::ActivityRequest{.entity = Address{"chats"}}).empty());
        QVERIFY(ask<Events>(&Diagnostics::activity, client::ActivityRequest{events.back().number}).empty());
    }

    void aPausedClockFallsBehindAndWatchersHearOfIt()
    {
        std::optional<ClockState> heard;
        connect(m_shop->space->diagnostics(), &Diagnostics::clockChanged, this,
                [&](const ClockState& clock) { heard = clock; });
        m_shop->space->watch();
        QTRY_VERIFY_WITH_TIMEOUT(heard, 60'000);

        const Time pausedAt = ask<ClockState>(&Diagnostics::setClockPaused, true).now;
        QTRY_VERIFY_WITH_TIMEOUT(heard->paused, 60'000);
        QCOMPARE(heard->now, pausedAt);
        QTRY_VERIFY(m_shop->ask<client::NamespaceInfo>(&Namespace::info).clockOffset < 0ms);
        QVERIFY(ask<ClockState>(&Diagnostics::setClockPaused, false).offset < 0ms);
        QTRY_VERIFY_WITH_TIMEOUT(!heard->paused, 60'000);
    }

    void aPreviewSaysWhatWouldExpire()
    {
        m_shop->fillWithEveryState({"invoices"});
        QCOMPARE(ask<std::vector<Expiries>>(&Diagnostics::previewAdvance, Duration(2h)),
                 (std::vector<Expiries>{{.entity = {"invoices"}, .locks = 1, .scheduledDue = 1}}));
        QCOMPARE(m_shop->counts({"invoices"}), (StateCounts{1, 1, 1, 1}));
    }

    void faultsAreHeardOfAndSpareTheControlApi()
    {
        const auto first = ask<Fault>(&Diagnostics::addFault, Fault{.entity = Address{"invoices"}});
        std::vector<Fault> heard;
        connect(m_shop->space->diagnostics(), &Diagnostics::faultsChanged, this,
                [&](const std::vector<Fault>& faults) { heard = faults; });
        m_shop->space->watch();
        QTRY_COMPARE_WITH_TIMEOUT(heard, std::vector{first}, 60'000);
        QCOMPARE(m_shop->send({"invoices"}, {Message()}).sequenceNumbers.size(), 1U);

        const auto second = ask<Fault>(&Diagnostics::addFault, Fault{.kind = FaultKind::LockLost, .share = 0.5});
        ask(&Diagnostics::removeFault, first.id);
        QCOMPARE(ask<std::vector<Fault>>(&Diagnostics::faults), std::vector{second});
        ask(&Diagnostics::clearFaults);
        QTRY_VERIFY_WITH_TIMEOUT(heard.empty(), 60'000);
    }

    void resetEndsTheSessionsThatTheApiHolds()
    {
        const auto receive = [&] {
            m_shop->send({"chats"}, {{.sessionId = "a"}});
            return m_shop->ask<test::Messages>(&Namespace::receiveFromSession, Address{"chats"},
                                               std::optional<QString>("a"), 1, Duration(1min));
        };
        QCOMPARE(receive().size(), 1U);
        QCOMPARE(ask<qint64>(&Diagnostics::reset), 1);
        QCOMPARE(receive().size(), 1U);
    }

    void onlyTheOwnerSeesWhatOthersSentToTheControlApi()
    {
        test::HttpClient(m_shop->broker.port()).request("POST", "/_busbar/apply", "private");
        using Records = std::vector<HttpRecord>;
        QCOMPARE(ask<Records>(&Diagnostics::httpRequests, 0).at(0).body, "private");
        const auto visitor = client::connectTo(m_shop->broker.connectionString());
        const HttpRecord seen = test::ask<Records>(*visitor->diagnostics(), &Diagnostics::httpRequests, 0).at(0);
        QCOMPARE(seen.status, 400);
        QVERIFY(!seen.body && seen.error.isEmpty());
    }

    void oneRootKeyIsRegeneratedAtATime()
    {
        const auto before = m_shop->ask<client::Keys>(&Namespace::keys);
        const auto after = m_shop->ask<client::Keys>(&Namespace::regenerateKey, client::KeySlot::Secondary);
        const auto status = [&](const QString& key) {
            return test::HttpClient(m_shop->broker.port())
                .get("/_busbar/info", {{"Authorization", "Bearer " + key.toUtf8()}})
                .status;
        };
        QCOMPARE(status(before.primaryKey), 200);
        QCOMPARE(status(before.secondaryKey), 401);
        QCOMPARE(status(after.secondaryKey), 200);

        const auto visitor = client::connectTo(m_shop->broker.connectionString());
        const auto regenerate = [&] {
            test::ask<client::Keys>(*visitor, &Namespace::regenerateKey, client::KeySlot::Primary);
        };
        QCOMPARE(test::errorThrownBy(regenerate).kind(), ErrorKind::Unauthorized);
    }

    void aBusbarIsToldFromAnotherServer()
    {
        QVERIFY(isBusbarAt(m_shop->broker.port()));
        QVERIFY(isBusbarAt(m_shop->broker.port(), "a wrong key"));

        QTcpServer other;
        QVERIFY(other.listen(QHostAddress::LocalHost));
        QByteArray answer;
        connect(&other, &QTcpServer::newConnection, this, [&] {
            QTcpSocket* socket = other.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, socket, [socket, &answer] {
                socket->write(answer);
                socket->disconnectFromHost();
            });
        });
        answer = "HTTP/1.1 200 OK\r\nContent-Type: application/atom+xml\r\nContent-Length: 7\r\n\r\n<feed/>";
        QVERIFY(!isBusbarAt(other.serverPort()));
        answer = QByteArray("AMQP\3\1\0\0", 8);
        QVERIFY(!isBusbarAt(other.serverPort()));
    }
};

BUSBAR_TEST(DiagnosticsTest);

#include "diagnostics_test.moc"
