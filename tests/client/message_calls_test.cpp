#include "shop_client.h"
#include "support/registry.h"

using namespace busbar;
using namespace std::chrono_literals;
using client::Namespace;
using test::Messages;

namespace {

std::vector<QUuid> locksOf(const Messages& messages)
{
    std::vector<QUuid> tokens;
    for (const ReceivedMessage& message : messages) {
        tokens.push_back(message.stamp.lock->token);
    }
    return tokens;
}

} // namespace

class MessageCallsTest : public QObject {
    Q_OBJECT

private:
    const Address m_invoices{"invoices"};

private slots:
    void aMessageKeepsItsBytesAndTypes()
    {
        test::ShopClient shop;
        const Message sent{.messageId = "m-1",
                           .subject = "Größe <b>",
                           .properties = {{"id", QUuid::createUuid()}, {"n", qint32(7)}, {"none", Null()}},
                           .body = Body::fromData(QByteArray("\0\xFF\r\n", 4))};
        shop.ask(&Namespace::send, m_invoices, std::vector{sent});
        const Message peeked = shop.peek(m_invoices).at(0).message;
        QCOMPARE(peeked.messageId, sent.messageId);
        QCOMPARE(peeked.subject, sent.subject);
        QCOMPARE(peeked.properties, sent.properties);
        QCOMPARE(peeked.body, sent.body);
    }

    void aBatchIsSentWholeOrNotAtAll()
    {
        test::ShopClient shop;
        const std::vector<Message> batch{{}, {.body = Body::fromData(QByteArray(300'000, 'x'))}};
        QCOMPARE(shop.refusal(&Namespace::send, m_invoices, batch).kind(), ErrorKind::MessageTooLarge);
        QVERIFY(shop.peek(m_invoices).empty());
    }

    void largeMessagesArriveInSeveralAnswers()
    {
        test::ShopClient shop;
        const Address large{"large"};
        shop.broker.create({EntityKind::Queue, large, {.maxMessageSizeInKilobytes = 102'400}});
        const Message message{.body = Body::fromData(QByteArray(8'400'000, 'x'))};
        shop.broker.withEngine([&](engine::Engine& engine) { engine.send(large, {encode(message), encode({})}); });
        const auto first = shop.ask<Messages>(&Namespace::receive, large, 10, Duration(0));
        QCOMPARE(first.size(), 1U);
        QVERIFY(first.front().message.body == message.body);
        QCOMPARE(shop.ask<Messages>(&Namespace::receive, large, 10, Duration(0)).size(), 1U);
    }

    void unmatchedMessagesAreReportedCountedAndRecorded()
    {
        test::ShopClient shop;
        const client::SendReport report = shop.send(
            {"orders"}, {{.properties = {{"region", QString("EU")}}}, {.properties = {{"region", QString("US")}}}});
        QCOMPARE(report.sequenceNumbers.size(), 2U);
        QCOMPARE(report.unmatched, 1);
        QCOMPARE(report.dropped, 1);
        QCOMPARE(shop.ask<EntityInfo>(&Namespace::entity, Address{"orders"}).counts.unmatched, 1);

        const auto traffic = shop.ask<std::vector<TrafficRecord>>(&Namespace::traffic, Address{"orders"});
        QCOMPARE(traffic.size(), 2U);
        QCOMPARE(traffic.back().message.properties, (Properties{{"region", QString("US")}}));
    }

    void receiveLocksUntilCompletedOrReleased()
    {
        test::ShopClient shop;
        shop.send(m_invoices, std::vector<Message>(3));
        const auto firstTwo = shop.ask<Messages>(&Namespace::receive, m_invoices, 2, Duration(0));
        const auto third = shop.ask<Messages>(&Namespace::receive, m_invoices, 5, Duration(1min));
        QCOMPARE(firstTwo.size(), 2U);
        QCOMPARE(third.size(), 1U);
        QVERIFY(shop.ask<Messages>(&Namespace::receive, m_invoices, 1, Duration(10)).empty());

        shop.ask(&Namespace::complete, m_invoices, locksOf(firstTwo));
        shop.ask(&Namespace::release, m_invoices, locksOf(third));
        const auto again = shop.ask<Messages>(&Namespace::receive, m_invoices, 5, Duration(0));
        QCOMPARE(again.size(), 1U);
        QCOMPARE(again.front().stamp.deliveryCount, 0);
    }

    void aWaitingReceiveGetsTheNextMessage()
    {
        test::ShopClient shop;
        test::Answer<Messages> waiting;
        shop.space->receive(m_invoices, 10, 10min, waiting.reply());
        QVERIFY(shop.peek(m_invoices).empty());
        QVERIFY(!waiting.hasArrived());
        shop.send(m_invoices, {{.subject = "late"}});
        QCOMPARE(waiting.value().at(0).message.subject, "late");
    }

    void advancingTheClockEndsALock()
    {
        test::ShopClient shop;
        shop.send(m_invoices, {Message()});
        const auto locked = shop.ask<Messages>(&Namespace::receive, m_invoices, 1, Duration(0));
        QCOMPARE(shop.ask<Duration>(&Namespace::advanceClock, Duration(2min)), 2min);
        QCOMPARE(shop.ask<client::NamespaceInfo>(&Namespace::info).clockOffset, 2min);
        QCOMPARE(shop.refusal(&Namespace::complete, m_invoices, locksOf(locked)).kind(), ErrorKind::MessageLockLost);
    }

    void aSessionStaysLockedUntilItsMessagesAreSettled()
    {
        test::ShopClient shop;
        const Address chats{"chats"};
        const auto receive = [&](const std::optional<QString>& session) {
            return shop.ask<Messages>(&Namespace::receiveFromSession, chats, session, 1, Duration(0));
        };
        shop.send(chats, {{.subject = "a1", .sessionId = "a"}, {.subject = "a2", .sessionId = "a"}});

        const Messages first = receive(std::nullopt);
        QCOMPARE(first.at(0).message.subject, "a1");
        QCOMPARE(test::errorThrownBy([&] { receive("a"); }).kind(), ErrorKind::SessionCannotBeLocked);
        QVERIFY(receive(std::nullopt).empty());

        shop.ask(&Namespace::complete, chats, locksOf(first));
        QCOMPARE(receive("a").at(0).message.subject, "a2");

        shop.broker.advanceClock(2min);
        QCOMPARE(receive("a").at(0).message.subject, "a2");
    }
};

BUSBAR_TEST(MessageCallsTest);

#include "message_calls_test.moc"
