#include "amqp/wire.h"
#include "guarded_broker.h"
#include "support/paths.h"
#include "support/registry.h"

#include <QTest>

namespace busbar::test {

/// Every kind of AMQP link, and every management operation, against every kind of credential.
class LinkAccessTest : public QObject {
    Q_OBJECT

    using Writer = amqp::Writer;

    /// Returns whether it was let in. Any refusal but one for lack of rights is an Error.
    using Use = std::function<bool(Wire&)>;

    QMap<QString, Right> m_operations{
        {"peek-message", Right::Listen},
        {"receive-by-sequence-number", Right::Listen},
        {"renew-lock", Right::Listen},
        {"update-disposition", Right::Listen},
        {"batch-delete-messages", Right::Listen},
        {"schedule-message", Right::Send},
        {"cancel-scheduled-message", Right::Send},
        {"renew-session-lock", Right::Listen},
        {"get-session-state", Right::Listen},
        {"set-session-state", Right::Listen},
        {"get-message-sessions", Right::Listen},
        {"add-rule", Right::Listen},
        {"remove-rule", Right::Listen},
        {"enumerate-rules", Right::Listen},
    };

    static bool isAttached(Wire& wire)
    {
        if (const Frame attach = wire.expect(amqp::descriptor::Attach); !attach.field(5).isNull()) {
            return true;
        }
        const QByteArray condition = conditionIn(wire.expect(amqp::descriptor::Detach).field(2));
        if (condition != "amqp:unauthorized-access") {
            throw Error(ErrorKind::Internal, condition);
        }
        return false;
    }

    static Use sending(const QString& address)
    {
        return [=](Wire& wire) {
            wire.attachSender(address);
            return isAttached(wire);
        };
    }

    static Use receiving(const QString& address, const ReceiverTerms& terms = {})
    {
        return [=](Wire& wire) {
            wire.attachReceiver(address, terms);
            return isAttached(wire);
        };
    }

    static bool sendsVia(Wire& wire, const QString& via, const QString& destination)
    {
        wire.send(amqp::descriptor::Attach, [&](Writer& writer) {
            writer.utf8("via").uint32(99).boolean(false).null(3);
            writer.described(amqp::descriptor::Target).list([&] { writer.string(via); });
            writer.null(2).uint32(0).null(3);
            writer.map([&] { writer.symbol("com.microsoft:transfer-destination-address").string(destination); });
        });
        return isAttached(wire);
    }

    /// The coordinator is open to anyone, since .NET declares before it puts a token. The work in it is not.
    static bool sendsInTransaction(Wire& wire)
    {
        namespace code = amqp::descriptor;
        wire.transfer(wire.sender("coordinator"),
                      Writer().described(code::Value).encoded(described(code::Declare)).take());
        const QByteArray id = wire.expect(code::Disposition).field(4).elements().next().bytes().toByteArray();
        const quint32 link = wire.attachSender("orders");
        if (!isAttached(wire)) {
            return false;
        }
        wire.transfer(link, bytesOf({}), 0,
                      described(code::TransactionalState, [&](Writer& writer) { writer.binary(id); }));
        return wire.expect(code::Disposition).field(4).descriptor() == code::TransactionalState;
    }

    static Use managing(const QString& entity, const QString& operation)
    {
        return [=](Wire& wire) {
            if (!sending(entity + "/$management")(wire)) {
                return false;
            }
            const NodeReply reply = wire.manage(entity, operation, [](Writer& writer) {
                writer.utf8("from-sequence-number").int64(1).utf8("message-count").int32(1);
            });
            const qint64 status = reply.property("statusCode").toInteger();
            if (status >= 500) {
                throw Error(ErrorKind::Internal, reply.property("statusDescription").toText());
            }
            return status != 401;
        };
    }

    /// A key goes by SASL PLAIN, and a token to `$cbs`, whose answer counts for nothing.
    static bool isLetIn(Wire& wire, const Credential& credential, const QString& audience, const Use& use)
    {
        if (!credential.policy.isEmpty() &&
            wire.sasl("PLAIN", '\0' + credential.policy.toUtf8() + '\0' + credential.key.toUtf8()) != 0) {
            return !wire.isClosedByBroker();
        }
        wire.open();
        if (!credential.token.isEmpty()) {
            wire.putToken(audience, credential.token);
        }
        return use(wire);
    }

private slots:
    void everyManagementOperationHasARow()
    {
        QStringList served;
        const QString source = contentsOf(sourceFile("broker/amqp/management.cpp"));
        for (const auto& match : QRegularExpression("com.microsoft:([a-z-]+)").globalMatch(source)) {
            served += match.captured(1);
        }
        served.sort();
        QCOMPARE(served, m_operations.keys());
    }

    void aLinkOpensOnlyToItsRight_data()
    {
        QTest::addColumn<QString>("entity");
        QTest::addColumn<Rights>("needsOneOf");
        QTest::addColumn<Use>("use");
        const auto row = [](const QString& name, const QString& entity, Rights rights, const Use& use) {
            QTest::newRow(qPrintable(name)) << entity << rights << use;
        };
        const auto session = [](Writer& writer) { writer.symbol("com.microsoft:session-filter").null(); };
        row("send to a queue", "orders", Right::Send, sending("orders"));
        row("send to a topic", "news", Right::Send, sending("amqps://localhost/News"));
        row("send in a transaction", "orders", Right::Send, sendsInTransaction);
        row("receive", "orders", Right::Listen, receiving("orders"));
        row("receive and delete", "orders", Right::Listen, receiving("orders", {.presettled = true}));
        row("a subscription", "news", Right::Listen, receiving("news/Subscriptions/all"));
        row("a session", "chats", Right::Listen, receiving("chats", {.filter = session}));
        row("dead letters", "orders", Right::Listen, receiving("orders/$DeadLetterQueue"));
        row("a subscription's dead letters", "news", Right::Listen,
            receiving("news/subscriptions/all/$deadletterqueue"));
        row("transfer dead letters", "orders", Right::Listen, receiving("orders/$Transfer/$DeadLetterQueue"));
        row("management requests", "orders", Right::Send | Right::Listen, sending("orders/$management"));
        row("management replies", "orders", Right::Send | Right::Listen, receiving("orders/$management"));
        for (const auto& [name, right] : m_operations.asKeyValueRange()) {
            row(name, "news", right, managing(right == Right::Send ? "news" : "news/subscriptions/all", name));
        }

        // These need Send on two entities, which no entity's key has.
        row("send via another", "orders", {}, [](Wire& wire) { return sendsVia(wire, "chats", "orders"); });
        row("send on to another", "orders", {}, [](Wire& wire) { return sendsVia(wire, "orders", "chats"); });
    }

    void aLinkOpensOnlyToItsRight()
    {
        const QFETCH(QString, entity);
        const QFETCH(Rights, needsOneOf);
        const QFETCH(Use, use);
        GuardedBroker broker;
        int count = 0;
        for (const Credential& credential : credentialsFor(entity)) {
            const auto suffices = [&](Right right) { return needsOneOf.testFlag(right) && credential.holds(right); };
            const bool isAllowed =
                credential.reach >= Credential::Public || suffices(Right::Send) || suffices(Right::Listen);

            // A token is tried where it is valid, as well as where it is wanted.
            for (const QString& audience : {entity, QString("other")}) {
                Wire wire(broker.port(), {.isWebSocket = ++count % 3 == 0});
                const bool isWanted = audience == entity;
                if (isWanted || !isAllowed) {
                    QVERIFY2(isLetIn(wire, credential, audience, use) == isAllowed, credential.name);
                }
            }
            if (isAllowed) {
                broker.furnish();
            }
        }
    }

    void cbsTakesOnlyAValidToken()
    {
        const GuardedBroker broker;
        for (const Credential& credential : credentialsFor("orders")) {
            Wire wire(broker);
            wire.open();
            const bool isValid = !credential.token.isEmpty() && credential.reach >= Credential::OtherPath;
            const NodeReply reply = wire.putToken("orders", credential.token);
            QVERIFY2(reply.property("status-code").toInteger() == (isValid ? 202 : 401), credential.name);
        }
    }

    void noOtherSaslMechanismGivesRights()
    {
        const GuardedBroker broker;
        for (const char* mechanism : {"ANONYMOUS", "EXTERNAL", "MSSBCBS"}) {
            Wire wire(broker);
            QCOMPARE(wire.sasl(mechanism, rootPolicyName.toUtf8()), 0);
            wire.open();
            QVERIFY(!sending("orders")(wire) && !receiving("orders")(wire));
        }
    }
};

BUSBAR_TEST(LinkAccessTest);

} // namespace busbar::test

#include "link_access_test.moc"
