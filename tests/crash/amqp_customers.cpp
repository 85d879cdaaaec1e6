#include "crash/customer.h"

namespace busbar::test {
namespace {

/// Sends without waiting for each answer, completes and dead-letters, and takes dead letters by receive-and-delete.
class AmqpCustomer : public Customer {
public:
    AmqpCustomer() : Customer("AMQP") {}

    void setUp(quint16 port) override { HttpCaller(port).create({EntityKind::Queue, {queue}}); }

    void visit(quint16 port) override
    {
        AmqpCaller caller(port);
        sendSome(caller);
        for (const quint32 link = caller.receiver(queue); held(queue).size() > backlog; confirm()) {
            const AmqpCaller::Received received = caller.receiveOne(link);
            if (below(4) > 0) {
                proposeWithout(queue, received.number);
                caller.conclude(received);
            } else {
                Holdings& next = propose();
                next[queue].removeOne(received.number);
                std::ranges::sort(next[deadLetters] << received.number);
                caller.conclude(received, amqp::descriptor::Rejected);
            }
        }
        const quint32 link = caller.receiver(deadLetters, {.presettled = true});
        for (; held(deadLetters).size() > backlog; confirm()) {
            propose()[deadLetters].removeFirst();
            caller.receiveOne(link);
        }
    }

private:
    static constexpr const char* queue = "amqp";
    static constexpr const char* deadLetters = "amqp/$deadletterqueue";

    void sendSome(AmqpCaller& caller)
    {
        const quint32 link = caller.sender(queue);
        for (int left = 1 + below(6); left > 0; --left) {
            const int number = newNumber();
            propose()[queue] << number;
            caller.transfer(link, bytesOf(messageNumbered(number)));
        }
        while (hasCallUnderWay()) {
            confirm(caller.expectOutcome());
        }
    }
};

class TransactionCustomer : public Customer {
public:
    TransactionCustomer() : Customer("transaction") {}

    void setUp(quint16 port) override { HttpCaller(port).create({EntityKind::Queue, {queue}}); }

    void visit(quint16 port) override
    {
        AmqpCaller caller(port);
        caller.declare();
        const quint32 receiver = caller.receiver(queue);
        const quint32 sender = caller.sender(queue);
        QList<int> after = held(queue);
        for (int count = 0; count < 2; ++count) {
            if (held(queue).size() > backlog) {
                const AmqpCaller::Received received = caller.receiveOne(receiver);
                caller.completeInTransaction(received);
                after.removeOne(received.number);
            }
            after << newNumber();
            caller.sendInTransaction(sender, after.last());
        }
        propose()[queue] = after;
        caller.commit();
        confirm();
    }

private:
    static constexpr const char* queue = "transactions";
};

/// Each message has a session of its own, which gets a state and loses it again.
class SessionCustomer : public Customer {
public:
    SessionCustomer() : Customer("session") {}

    void setUp(quint16 port) override
    {
        HttpCaller(port).create({EntityKind::Queue, {queue}, {.requiresSession = true}});
    }

    void visit(quint16 port) override
    {
        AmqpCaller caller(port);
        const int number = newNumber();
        Message message = messageNumbered(number);
        message.sessionId = QString::number(number);
        propose()[queue] << number;
        caller.transfer(caller.sender(queue), bytesOf(message));
        confirm(caller.expectOutcome());
        while (held(queue).size() > backlog) {
            serveSession(caller, held(queue).first());
        }
    }

private:
    static constexpr const char* queue = "sessions";
    static constexpr const char* states = "states";

    void serveSession(AmqpCaller& caller, int number)
    {
        const QString id = QString::number(number);
        const AmqpCaller::Received received = caller.receiveOne(caller.sessionReceiver(queue, id));
        propose()[states] = {number};
        caller.setSessionState(queue, id, contentNumbered(number));
        confirm();
        propose()[states] = {};
        caller.setSessionState(queue, id, std::nullopt);
        confirm();
        proposeWithout(queue, received.number);
        caller.conclude(received);
        confirm();
    }

    QList<int> observe(HttpCaller& caller, const QByteArray& place) override
    {
        if (place != states) {
            return caller.numbersIn(place);
        }
        QList<int> numbers;
        const Json listed = caller.api("GET", "sessions/sessions");
        for (const Json& session : listed.at("sessions")) {
            const Json found = caller.api("GET", "session/sessions?id=" + QByteArray::fromStdString(session.at("id")));
            if (const auto state = JsonFields(found).optional<QString>("stateBase64")) {
                numbers << numberOf(QByteArray::fromBase64(state->toLatin1()));
            }
        }
        return numbers;
    }
};

} // namespace

void addAmqpCustomers(Customers& customers)
{
    customers.push_back(std::make_unique<AmqpCustomer>());
    customers.push_back(std::make_unique<TransactionCustomer>());
    customers.push_back(std::make_unique<SessionCustomer>());
}

} // namespace busbar::test
