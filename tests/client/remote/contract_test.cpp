#include "client/connect.h"
#include "remote_shop.h"
#include "support/program.h"
#include "support/registry.h"

#include <QSignalSpy>

using namespace busbar;
using namespace std::chrono_literals;
using client::MessageTools;
using client::Namespace;
using test::Messages;

/// What both implementations of Namespace promise. Each test runs twice against a real `busbar serve`: through the
/// control API, and through AMQP and Atom over TLS. It sets up and checks everything through that same client.
class ContractTest : public QObject, test::Caller {
    Q_OBJECT

private:
    using Infos = std::vector<EntityInfo>;
    const Address m_invoices{"invoices"};
    const Address m_chats{"chats"};
    const Address m_orders{"orders"};
    const Address m_eu{"orders", "eu"};

    QTemporaryDir m_data;
    test::Program m_server;
    Json m_keys;
    std::unique_ptr<Namespace> m_client;

    QString key(const char* name) const { return QString::fromStdString(m_keys.at(name).get<std::string>()); }

    QStringList search(const Address& source, SearchRequest request) const
    {
        QStringList subjects;
        do {
            const auto slice = test::ask<SearchSlice>(space->messageTools(), &MessageTools::search, source, request);
            for (const BrowsedMessage& found : slice.messages) {
                subjects << *found.received.message.subject;
            }
            request.rest = slice.progress.rest;
        } while (request.rest);
        return subjects;
    }

    MessageSelection at(const Address& source, std::initializer_list<std::size_t> positions) const
    {
        const Messages all = peek(source);
        std::vector<qint64> numbers;
        for (const std::size_t position : positions) {
            numbers.push_back(all.at(position).stamp.sequenceNumber);
        }
        return MessageSelection::of(numbers);
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<bool>("isRemote");
        QTest::newRow("control API") << false;
        QTest::newRow("AMQP and Atom") << true;
    }

    void initTestCase()
    {
        m_server.serve({"--data", m_data.path()});
        m_keys = parseJson(test::runBusbar({"keys", "--json", "--data", m_data.path()}).output);
    }

    void init()
    {
        QFETCH_GLOBAL(bool, isRemote);
        if (isRemote) {
            auto remote = client::connectRemote(
                client::RemoteTarget::parse(key("tlsConnectionString"), key("certificatePath")), test::quickTiming);
            remote->setReadOnly(false);
            m_client = std::move(remote);
        } else {
            m_client = client::connectTo(key("primaryConnectionString"));
        }
        space = m_client.get();
        for (const EntityInfo& info : ask<Infos>(&Namespace::entities)) {
            if (!info.description.address.isSubscription()) {
                ask(&Namespace::remove, info.description.address);
            }
        }
        ask<ApplyReport>(&Namespace::apply, test::shopTopology());
    }

    void cleanupTestCase() { m_client.reset(); }

    void listsEntitiesInOrderWithTheirRules()
    {
        QCOMPARE(client::topologyOf(ask<Infos>(&Namespace::entities)), test::shopTopology());
    }

    void listsMoreThanOnePage()
    {
        Topology many;
        for (int i = 100; i < 205; ++i) {
            many.entities.push_back(
                {EntityKind::Subscription, {"orders", QString("s%1").arg(i)}, {}, {Rule::matchAll()}});
        }
        ask<ApplyReport>(&Namespace::apply, many);
        const auto all = ask<Infos>(&Namespace::entities);
        QCOMPARE(all.size(), 110U);
        QCOMPARE(all.back().description, many.entities.back());
    }

    void createsEditsAndRemoves()
    {
        const EntityDescription queue{EntityKind::Queue,
                                      {"team/in"},
                                      {.maxDeliveryCount = 4,
                                       .defaultMessageTimeToLive = 1h,
                                       .maxSizeInMegabytes = 2048,
                                       .enablePartitioning = true,
                                       .userMetadata = "<a> & \"b\""}};
        QCOMPARE(ask<EntityInfo>(&Namespace::create, queue).description, queue);
        QCOMPARE(refusal<EntityInfo>(&Namespace::create, queue).kind(), ErrorKind::EntityExists);

        EntitySettings settings = queue.settings;
        settings.defaultMessageTimeToLive = never;
        settings.forwardTo = "invoices";
        const auto edited = ask<EntityInfo>(&Namespace::updateSettings, queue.address, queue.kind, settings);
        QCOMPARE(Address::parse(edited.description.settings.forwardTo), m_invoices);
        QCOMPARE(edited.description.settings, settings);

        settings.lockDuration = 1h;
        QCOMPARE(refusal<EntityInfo>(&Namespace::updateSettings, queue.address, queue.kind, settings).kind(),
                 ErrorKind::InvalidArgument);

        ask(&Namespace::remove, queue.address);
        QCOMPARE(refusal<EntityInfo>(&Namespace::entity, queue.address).kind(), ErrorKind::EntityNotFound);
        QCOMPARE(refusal(&Namespace::remove, queue.address).kind(), ErrorKind::EntityNotFound);
        QCOMPARE(refusal(&Namespace::send, queue.address, test::numbered(1)).kind(), ErrorKind::EntityNotFound);
    }

    void rulesAreReplacedWholeAndABadOneChangesNothing()
    {
        const std::vector<Rule> rules{
            {"eu", SqlExpression{"region = @where", {{"@where", QString("UK")}}}, SqlExpression{"SET seen = true"}},
            {"urgent", CorrelationFilter{{.subject = "urgent", .properties = {{"level", qint32(3)}}}}}};
        QCOMPARE(ask<EntityInfo>(&Namespace::setRules, m_eu, rules).description.rules, rules);

        const std::vector<Rule> broken{{"all", SqlExpression{"1=1"}}, {"broken", SqlExpression{"region = "}}};
        QCOMPARE(refusal<EntityInfo>(&Namespace::setRules, m_eu, broken).kind(), ErrorKind::InvalidArgument);
        QCOMPARE(ask<EntityInfo>(&Namespace::entity, m_eu).description.rules, rules);

        send(m_orders, {{.subject = "uk", .properties = {{"region", QString("UK")}}}, {.subject = "other"}});
        QCOMPARE(subjectsIn(m_eu), QStringList{"uk"});
        QVERIFY(ask<EntityInfo>(&Namespace::setRules, m_eu, std::vector<Rule>()).description.rules.empty());
    }

    void aSubscriptionWithoutRulesGetsNothing()
    {
        const EntityDescription deaf{EntityKind::Subscription, {"orders", "deaf"}};
        QCOMPARE(ask<EntityInfo>(&Namespace::create, deaf).description, deaf);
        send(m_orders, test::numbered(1));
        QVERIFY(peek(deaf.address).empty());
    }

    void policiesKeepTheirKeysAndShowThemOnlyOnRequest()
    {
        using Policies = std::vector<AccessPolicy>;
        const Policies keyless{{"sender", Right::Send}};
        QCOMPARE(ask<EntityInfo>(&Namespace::setAccessPolicies, m_invoices, keyless).description.accessPolicies,
                 keyless);
        const auto first = ask<Policies>(&Namespace::accessPolicies, m_invoices);
        QCOMPARE(first.at(0).primaryKey.size(), 44);

        ask<EntityInfo>(&Namespace::setAccessPolicies, m_invoices, keyless);
        ask<EntityInfo>(&Namespace::updateSettings, m_invoices, EntityKind::Queue, EntitySettings{.lockDuration = 9s});
        QCOMPARE(ask<Policies>(&Namespace::accessPolicies, m_invoices), first);
    }

    void applyReportsWhatChangedAndKeepsMessages()
    {
        send(m_invoices, test::numbered(1));
        Topology wanted = test::shopTopology();
        wanted.entities.erase(wanted.entities.begin());
        wanted.entities.at(0).settings.maxDeliveryCount = 2;
        wanted.entities.push_back({EntityKind::Queue, {"ping"}, {.forwardDeadLetteredMessagesTo = "pong"}});
        wanted.entities.push_back({EntityKind::Queue, {"pong"}, {.forwardDeadLetteredMessagesTo = "ping"}});

        const auto report = ask<ApplyReport>(&Namespace::applyAndRemove, wanted, client::Removals{{m_chats}});
        QCOMPARE(report.created.size(), 2U);
        QCOMPARE(report.updated, std::vector{m_invoices});
        QCOMPARE(report.removed, std::vector{m_chats});
        QCOMPARE(report.unchanged, 3);
        QCOMPARE(client::topologyOf(ask<Infos>(&Namespace::entities)), wanted);
        QCOMPARE(peek(m_invoices).size(), 1U);
    }

    void aTopologyThatCannotBeAppliedChangesNothing()
    {
        const Topology wanted{
            {{EntityKind::Queue, {"added"}}, {EntityKind::Queue, m_invoices, {.requiresSession = true}}}};
        QVERIFY(refusal<ApplyReport>(&Namespace::apply, wanted).message().contains("invoices"));
        QCOMPARE(client::topologyOf(ask<Infos>(&Namespace::entities)), test::shopTopology());
    }

    void aMessageKeepsItsBytesAndTypes()
    {
        const Message sent{.messageId = "m-1",
                           .correlationId = "c",
                           .subject = "Größe <b>",
                           .contentType = "application/octet-stream",
                           .timeToLive = 2400h,
                           .properties = {{"id", QUuid::createUuid()},
                                          {"n", qint32(7)},
                                          {"none", Null()},
                                          {"span", Ticks(5)},
                                          {"when", Time(Duration(1'700'000'000'123))}},
                           .body = Body::fromData(QByteArray("\0\xFF\r\n", 4).repeated(50'000))};
        send(m_invoices, {sent});
        QVERIFY(peek(m_invoices).at(0).message == sent);
        QVERIFY(receive(m_invoices, 1).at(0).message == sent);
    }

    void aMessageThatIsTooLargeStopsItsWholeBatch()
    {
        const std::vector<Message> batch{{}, {.body = Body::fromData(QByteArray(300'000, 'x'))}};
        QCOMPARE(refusal(&Namespace::send, m_invoices, batch).kind(), ErrorKind::MessageTooLarge);
        QVERIFY(peek(m_invoices).empty());
    }

    void manyMessagesArriveInOrderAndAreCounted()
    {
        const std::vector<Message> messages = test::numbered(600, {.body = Body::fromData(QByteArray(1000, 'x'))});
        send(m_invoices, messages);
        send(m_invoices, {{.subject = "later", .scheduledEnqueueTime = wallTime() + 1h}});
        const Messages peeked = peek(m_invoices);
        QCOMPARE(peeked.size(), 601U);
        QVERIFY(std::ranges::equal(messages, std::span(peeked).first(600), {}, &Message::subject,
                                   [](const ReceivedMessage& received) { return received.message.subject; }));
        QCOMPARE(peeked.back().stamp.state, MessageState::Scheduled);
        const EntityCounts counts = ask<EntityInfo>(&Namespace::entity, m_invoices).counts;
        QCOMPARE(counts.active, 600);
        QCOMPARE(counts.scheduled, 1);
    }

    void receiveLocksUntilCompletedOrReleased()
    {
        send(m_invoices, test::numbered(3));
        const Messages firstTwo = receive(m_invoices, 2);
        const Messages third = receive(m_invoices, 5);
        QCOMPARE(firstTwo.size(), 2U);
        QCOMPARE(third.size(), 1U);
        QVERIFY(third.front().stamp.lock->until > wallTime());
        QVERIFY(receive(m_invoices, 1).empty());

        ask(&Namespace::complete, m_invoices, test::lockTokensOf(firstTwo));
        ask(&Namespace::release, m_invoices, test::lockTokensOf(third));
        QCOMPARE(refusal(&Namespace::complete, m_invoices, test::lockTokensOf(third)).kind(),
                 ErrorKind::MessageLockLost);
        const Messages again = receive(m_invoices, 5);
        QCOMPARE(again.size(), 1U);
        QCOMPARE(again.front().stamp.deliveryCount, 0);
    }

    void aWaitingReceiveGetsTheNextMessage()
    {
        test::Answer<Messages> waiting;
        space->receive(m_invoices, 10, 10min, waiting.reply());
        QVERIFY(peek(m_invoices).empty());
        QVERIFY(!waiting.hasArrived());
        send(m_invoices, {{.subject = "late"}});
        QCOMPARE(waiting.value().at(0).message.subject, "late");
    }

    void aSessionStaysLockedUntilItsMessagesAreSettled()
    {
        const auto fromSession = [&](const std::optional<QString>& session) {
            return ask<Messages>(&Namespace::receiveFromSession, m_chats, session, 1, Duration(0));
        };
        send(m_chats, test::numbered(2, {.sessionId = "a"}));
        const Messages first = fromSession(std::nullopt);
        QCOMPARE(first.at(0).message.subject, "1");
        QCOMPARE(test::errorThrownBy([&] { fromSession("a"); }).kind(), ErrorKind::SessionCannotBeLocked);
        QVERIFY(fromSession(std::nullopt).empty());

        ask(&Namespace::complete, m_chats, test::lockTokensOf(first));
        QCOMPARE(fromSession("a").at(0).message.subject, "2");
    }

    void searchFindsByTextFilterAndNumberWithoutCountingADelivery()
    {
        std::vector<Message> messages = test::numbered(600, {.properties = {{"total", qint64(1)}}});
        messages[3].body = messages[599].body = Body::fromData("a NEEDLE here");
        messages[400].properties = {{"total", qint64(900)}};
        send(m_invoices, messages);

        QCOMPARE(search(m_invoices, {{.text = "needle"}}), (QStringList{"4", "600"}));
        QCOMPARE(search(m_invoices, {{.filter = "total > 100"}}), QStringList{"401"});
        QCOMPARE(search(m_invoices, {at(m_invoices, {0, 1, 555})}), (QStringList{"1", "2", "556"}));
        QCOMPARE(search(m_invoices, {.count = 70}), subjectsIn(m_invoices));
        QCOMPARE(test::errorThrownBy([&] { search(m_invoices, {{.filter = "total >"}}); }).kind(),
                 ErrorKind::InvalidArgument);
        QCOMPARE(receive(m_invoices, 1).at(0).stamp.deliveryCount, 0);
    }

    void purgeTakesWhatIsNotLocked()
    {
        const ActionRequest purge{{.states = {ShownState::Active}}, {ActionKind::Delete}};
        send(m_invoices, test::numbered(321));
        receive(m_invoices, 1);
        QCOMPARE(act(m_invoices, purge).done.total(), 320);
        QCOMPARE(subjectsIn(m_invoices), QStringList{"1"});

        send(m_chats, test::numbered(2, {.sessionId = "a"}));
        send(m_chats, test::numbered(1, {.sessionId = "b"}));
        QCOMPARE(act(m_chats, purge).done.total(), 3);
    }

    void chosenMessagesAreDeletedMovedCopiedAndDeadLettered()
    {
        const Address archive{"archive"};
        ask<EntityInfo>(&Namespace::create, EntityDescription{EntityKind::Queue, archive});
        send(m_invoices, test::numbered(6));

        QCOMPARE(act(m_invoices, {at(m_invoices, {4}), {ActionKind::Delete}}).done.active, 1);
        act(m_invoices, {at(m_invoices, {1}), {ActionKind::Move, archive}});
        act(m_invoices, {at(m_invoices, {0}), {ActionKind::Copy, archive}});
        act(m_invoices,
            {at(m_invoices, {2}), {.kind = ActionKind::DeadLetter, .reason = "Bad", .description = "Very"}});

        QCOMPARE(subjectsIn(m_invoices), (QStringList{"1", "3", "6"}));
        QCOMPARE(subjectsIn(archive), (QStringList{"2", "1"}));
        QCOMPARE(
            test::ask<std::vector<DeadLetterGroup>>(space->messageTools(), &MessageTools::deadLetterGroups, m_invoices),
            (std::vector<DeadLetterGroup>{{"Bad", "Very", 1}}));
        for (const ReceivedMessage& untouched : receive(m_invoices, 3)) {
            QCOMPARE(untouched.stamp.deliveryCount, 0);
        }
    }

    void aScheduleIsCancelled()
    {
        send(m_invoices, {{.subject = "now"}, {.subject = "later", .scheduledEnqueueTime = wallTime() + 1h}});
        const ActionReport report = act(m_invoices, {{}, {ActionKind::CancelSchedule}});
        QCOMPARE(report.done, StateCounts{.scheduled = 1});
        QCOMPARE(report.kept.at(0).count, 1);
        QCOMPARE(subjectsIn(m_invoices), QStringList{"now"});
    }

    void aResubmittedDeadLetterKeepsItsContentAndLosesItsMarkers()
    {
        const Message sent{.messageId = "m-1",
                           .properties = {{"id", QUuid::createUuid()}, {"none", Null()}},
                           .body = Body::fromData(QByteArray("\x1F\x8B\0\xFF", 4))};
        send(m_invoices, {sent});
        kill(m_invoices);
        QCOMPARE(act(m_invoices, {{}, {ActionKind::Resubmit}}).done.total(), 1);
        QVERIFY(peek(m_invoices).at(0).message == sent);
        QVERIFY(peek(m_invoices.deadLetters()).empty());
    }

    void aResubmitThroughTheTopicShowsWhoGetsItAndThenDoesThat()
    {
        const Address large{"orders", "large"};
        send(m_orders, test::numbered(2, {.properties = {{"region", QString("EU")}, {"total", QString("many")}}}));
        ActionRequest request{{}, {.kind = ActionKind::ResubmitThroughTopic, .sqlAction = "SET total = 500"}, {}, true};

        const ActionReport preview = act(large, request);
        QCOMPARE(preview.arrivals, (std::vector<Arrivals>{{m_eu, 2}, {large, 2}}));
        QCOMPARE(preview.previews.size(), 2U);
        QCOMPARE(peek(large.deadLetters()).size(), 2U);

        request.dryRun = false;
        QCOMPARE(act(large, request).arrivals, preview.arrivals);
        QVERIFY(peek(large.deadLetters()).empty());
        QCOMPARE(subjectsIn(large), (QStringList{"1", "2"}));
        QCOMPARE(peek(m_eu).size(), 4U);
    }

    void aMoveThatWouldReachNobodyKeepsTheMessage()
    {
        send(m_invoices, test::numbered(1));
        const ActionReport report = act(m_invoices, {{}, {ActionKind::Move, m_orders}});
        QVERIFY(report.kept.at(0).cause.contains("would reach nobody"));
        QCOMPARE(peek(m_invoices).size(), 1U);
    }

    void aWatcherHearsOfCountsAndEntities()
    {
        QSignalSpy connected(space, &Namespace::connected);
        qint64 active = 0;
        std::vector<Address> removed;
        const QObject listener;
        connect(space, &Namespace::changed, &listener, [&](const client::Changes& changes) {
            removed.insert(removed.end(), changes.removed.begin(), changes.removed.end());
            for (const EntityInfo& info : changes.entities) {
                active = info.description.address == m_invoices ? info.counts.active : active;
            }
        });
        space->watch();
        QTRY_COMPARE_WITH_TIMEOUT(connected.size(), 1, 60'000);
        ask<Infos>(&Namespace::entities);

        send(m_invoices, test::numbered(2));
        QTRY_COMPARE_WITH_TIMEOUT(active, 2, 60'000);
        removed.clear(); // The first notice may still tell of the set-up.
        ask(&Namespace::remove, m_chats);
        QTRY_COMPARE_WITH_TIMEOUT(removed, std::vector{m_chats}, 60'000);
    }
};

BUSBAR_TEST(ContractTest);

#include "contract_test.moc"
