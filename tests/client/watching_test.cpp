#include "shop_client.h"
#include "support/registry.h"

#include <QSignalSpy>
#include <QTemporaryDir>

using namespace busbar;
using namespace std::chrono_literals;
using client::Namespace;

namespace {

constexpr int watchPatienceMs = 60'000;

/// Follows a namespace as a window does.
class Mirror : public QObject {
public:
    explicit Mirror(Namespace& space)
    {
        connect(&space, &Namespace::connected, this, [this, &space] {
            space.entities({this, [this](const Result<std::vector<EntityInfo>>& result) {
                                entities.clear();
                                apply({result.value()});
                                ++connections;
                            }});
        });
        connect(&space, &Namespace::changed, this, &Mirror::apply);
        space.watch();
    }

    std::map<QString, EntityInfo> entities;
    int connections = 0;

private:
    void apply(const client::Changes& changes)
    {
        for (const Address& address : changes.removed) {
            entities.erase(address.key());
        }
        for (const EntityInfo& entity : changes.entities) {
            QVERIFY(!entity.description.address.isSubscription() ||
                    entities.contains(entity.description.address.topic().key()));
            entities[entity.description.address.key()] = entity;
        }
    }
};

} // namespace

class WatchingTest : public QObject {
    Q_OBJECT

private slots:
    void followsCountsCreationsRemovalsAndTheClock()
    {
        test::ShopClient shop;
        const QSignalSpy clockChanges(shop.space.get(), &Namespace::clockChanged);
        Mirror mirror(*shop.space);
        QTRY_COMPARE_WITH_TIMEOUT(mirror.entities.size(), 5U, watchPatienceMs);

        shop.send({"invoices"}, std::vector<Message>(2));
        QTRY_COMPARE_WITH_TIMEOUT(mirror.entities["invoices"].counts.active, 2, watchPatienceMs);

        shop.ask(&Namespace::remove, Address{"orders"});
        QTRY_COMPARE_WITH_TIMEOUT(mirror.entities.size(), 2U, watchPatienceMs);

        shop.ask<ApplyReport>(&Namespace::apply, test::shopTopology());
        QTRY_COMPARE_WITH_TIMEOUT(mirror.entities.size(), 5U, watchPatienceMs);

        shop.broker.advanceClock(1h);
        QTRY_COMPARE_WITH_TIMEOUT(clockChanges.last().first().value<Duration>(), 1h, watchPatienceMs);
    }

    void aLargeImportArrivesWhole()
    {
        test::ShopClient shop;
        Mirror mirror(*shop.space);
        QTRY_COMPARE_WITH_TIMEOUT(mirror.connections, 1, watchPatienceMs);
        Topology large{{{EntityKind::Topic, {"wide"}}}};
        for (int index = 0; index < 1200; ++index) {
            large.entities.push_back({EntityKind::Subscription, {"wide", QString::number(index)}});
        }
        shop.ask<ApplyReport>(&Namespace::apply, large);
        QTRY_COMPARE_WITH_TIMEOUT(mirror.entities.size(), 1206U, watchPatienceMs);
    }

    void reconnectsWhenTheBrokerReturns()
    {
        const QTemporaryDir folder;
        host::Options options = test::RunningBroker::defaults();
        options.dataFolder = folder.path();
        QVERIFY(!client::findLocalBroker(folder.path()));
        auto broker = std::make_unique<test::RunningBroker>(options);
        options.ports = {broker->port()};

        const auto space = client::connectTo(client::findLocalBroker(folder.path()).value());
        const QSignalSpy losses(space.get(), &Namespace::disconnected);
        const Mirror mirror(*space);
        QTRY_COMPARE_WITH_TIMEOUT(mirror.connections, 1, watchPatienceMs);

        broker.reset();
        QTRY_VERIFY_WITH_TIMEOUT(!losses.isEmpty(), watchPatienceMs);
        QVERIFY(!client::findLocalBroker(folder.path()));
        QCOMPARE(test::errorThrownBy([&] { test::ask<client::NamespaceInfo>(*space, &Namespace::info); }).kind(),
                 ErrorKind::Unreachable);

        options.topology = test::shopTopology();
        broker = std::make_unique<test::RunningBroker>(options);
        QTRY_COMPARE_WITH_TIMEOUT(mirror.entities.size(), 5U, watchPatienceMs);
    }

    void aWrongKeyIsReported()
    {
        const test::RunningBroker broker;
        ConnectionString wrong = ConnectionString::parse(broker.connectionString());
        wrong.key = "wrong";
        const auto space = client::connectTo(wrong.toString());
        const QSignalSpy losses(space.get(), &Namespace::disconnected);
        space->watch();
        const Error refusal = test::errorThrownBy([&] { test::ask<client::NamespaceInfo>(*space, &Namespace::info); });
        QCOMPARE(refusal.kind(), ErrorKind::Unauthorized);
        QTRY_VERIFY_WITH_TIMEOUT(!losses.isEmpty(), watchPatienceMs);
        QCOMPARE(losses.first().first().toString(), refusal.message());
    }

    void aClientMayBeDestroyedWithCallsUnderWay()
    {
        test::ShopClient shop;
        test::Answer<test::Messages> abandoned;
        shop.space->watch();
        shop.space->receive({"invoices"}, 1, 10min, abandoned.reply());
        shop.peek({"invoices"});
        shop.space->peek({"invoices"}, 0, 1, abandoned.reply());
        shop.space = client::connectTo(shop.broker.connectionString());
        QVERIFY(shop.peek({"invoices"}).empty());
        QVERIFY(!abandoned.hasArrived());
    }
};

BUSBAR_TEST(WatchingTest);

#include "watching_test.moc"
