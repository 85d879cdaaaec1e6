#include "client/bulk_send.h"
#include "shop_client.h"
#include "support/registry.h"

using namespace busbar;
using namespace std::chrono_literals;
using client::MessageTools;
using client::Namespace;
using test::Messages;

class ToolCallsTest : public QObject {
    Q_OBJECT

private:
    const Address m_invoices{"invoices"};
    const Address m_chats{"chats"};

private slots:
    void browsingShowsEveryStateAndChangesNone()
    {
        test::ShopClient shop;
        shop.fillWithEveryState(m_invoices);
        shop.send(m_invoices, {{.body = Body::fromData(QByteArray(5000, 'x'))}});
        const auto page = shop.askTools<BrowsePage>(&MessageTools::browse, m_invoices, BrowseRequest{.bodyLimit = 10});
        QCOMPARE(page.counts, (StateCounts{2, 1, 1, 1}));
        for (std::size_t index = 0; index < 4; ++index) {
            const BrowsedMessage& row = page.messages.at(index);
            QCOMPARE(namesOf(ShownState()).at(static_cast<qsizetype>(row.state())), row.received.message.subject);
            QVERIFY(!row.received.stamp.lock);
        }
        QCOMPARE(page.messages.at(4).bodySize, 5000);
        QCOMPARE(page.messages.at(4).received.message.body.content().size(), 10);

        const auto later =
            shop.askTools<BrowsePage>(&MessageTools::browse, m_invoices, BrowseRequest{.position = 2, .count = 1});
        QCOMPARE(later.messages.at(0).received.message.subject, "active");
        QCOMPARE(shop.ask<Messages>(&Namespace::receive, m_invoices, 1, Duration(0)).at(0).stamp.deliveryCount, 0);
    }

    void searchTakesTextOrAFilterAndCountsFailures()
    {
        test::ShopClient shop;
        shop.send(m_invoices, {{.properties = {{"total", qint64(250)}}},
                               {.properties = {{"total", QString("Größe")}}},
                               {.body = Body::fromData("in the gRÖße")}});
        const auto search = [&](const MessageSelection& selection) {
            return shop.askTools<SearchSlice>(&MessageTools::search, m_invoices, SearchRequest{selection});
        };
        QCOMPARE(search({.text = "größe"}).matches, 2);
        const SearchSlice large = search({.filter = "total > 100"});
        QCOMPARE(large.messages.size(), 1U);
        QCOMPARE(large.filterFailures, 1);
    }

    void actionsReachEveryState()
    {
        test::ShopClient shop;
        shop.fillWithEveryState(m_invoices);
        QCOMPARE(shop.act(m_invoices, {}, {.kind = ActionKind::Copy, .target = Address{"orders", "eu"}}).done.total(),
                 4);
        QCOMPARE(shop.act(m_invoices, {.states = {ShownState::Deferred}}, {ActionKind::Activate}).done.deferred, 1);
        QCOMPARE(shop.act(m_invoices, {}, {ActionKind::CancelSchedule}).done, (StateCounts{.scheduled = 1}));

        const ActionReport deleted = shop.act(m_invoices, {}, {ActionKind::Delete});
        QCOMPARE(deleted.done, (StateCounts{.active = 2}));
        QCOMPARE(deleted.kept.at(0).sequenceNumbers, std::vector<qint64>{1});
        QCOMPARE(shop.act(m_invoices, {}, {.kind = ActionKind::Delete, .breakLocks = true}).done.locked, 1);
        QCOMPARE(shop.counts(m_invoices).total(), 0);
    }

    void aStuckSessionIsSeenAndReleased()
    {
        using Sessions = std::vector<SessionInfo>;
        test::ShopClient shop;
        const QString id = "a/b+c &%41=ü?#";
        shop.send(m_chats, {{.sessionId = id}, {.sessionId = id}});
        shop.send(m_chats, {{.sessionId = "z"}});
        shop.ask<Messages>(&Namespace::receiveFromSession, m_chats, std::optional(id), 1, Duration(1min));
        const std::optional state = QByteArray("\0\xFF", 2);
        shop.askTools(&MessageTools::setSessionState, m_chats, id, state);

        const SessionInfo held = shop.askTools<Sessions>(&MessageTools::sessions, m_chats, std::nullopt, 1).at(0);
        QCOMPARE(held.id, id);
        QCOMPARE(held.messages, 2);
        QVERIFY(held.holder.contains("control API") && held.lockedUntil);
        QCOMPARE(shop.askTools<Sessions>(&MessageTools::sessions, m_chats, std::optional(id), 9).at(0).id, "z");
        QCOMPARE(shop.askTools<SessionInfo>(&MessageTools::session, m_chats, id).state, state);

        shop.askTools(&MessageTools::releaseSession, m_chats, id);
        const auto again =
            shop.ask<Messages>(&Namespace::receiveFromSession, m_chats, std::optional(id), 1, Duration(1min));
        QCOMPARE(again.at(0).stamp.deliveryCount, 0);
        shop.askTools(&MessageTools::setSessionState, m_chats, id, std::nullopt);
        QVERIFY(!shop.askTools<SessionInfo>(&MessageTools::session, m_chats, id).state);
    }

    void copiesGetIdsThatDuplicateDetectionTakes()
    {
        test::ShopClient shop;
        const Address once{"once"};
        shop.broker.create({EntityKind::Queue, once, {.requiresDuplicateDetection = true}});
        const auto sendCopies = [&](qint64 count) {
            client::Job job;
            test::Answer<client::SendTotals> answer;
            client::sendCopies(*shop.space, once, {.messageId = "m"}, count, job, answer.reply());
            return answer.value();
        };
        QCOMPARE(sendCopies(1500).sent, 1500);
        QCOMPARE(sendCopies(1501).duplicates, 1500);
        QCOMPARE(shop.peek(once).at(1).message.messageId, "m-2");
        QCOMPARE(shop.counts(once).total(), 1501);
    }

    void applyRemovesWhatItIsToldInTheSameStep()
    {
        test::ShopClient shop;
        const Topology wanted{{{EntityKind::Queue, {"fresh"}}}};
        const auto report = shop.ask<ApplyReport>(&Namespace::applyAndRemove, wanted, client::Removals{{m_chats}});
        QCOMPARE(report.created, std::vector<Address>{{"fresh"}});
        QCOMPARE(report.removed, std::vector{m_chats});
        QCOMPARE(shop.refusal<EntityInfo>(&Namespace::entity, m_chats).kind(), ErrorKind::EntityNotFound);
    }
};

BUSBAR_TEST(ToolCallsTest);

#include "tool_calls_test.moc"
