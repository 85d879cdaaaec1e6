#include "crash/customer.h"

namespace busbar::test {
namespace {

Json passingFlow(const QString& name, const QString& source, const QString& target)
{
    return {{"name", toJson(name)},
            {"trigger", {{"type", "message"}, {"entity", toJson(source)}}},
            {"steps", Json::array({{{"type", "send"}, {"entity", toJson(target)}}})}};
}

/// Dead-letters all its messages and resubmits them, edited or not.
class ResubmitCustomer : public Customer {
public:
    ResubmitCustomer() : Customer("resubmit") {}

    void setUp(quint16 port) override
    {
        HttpCaller caller(port);
        caller.create({EntityKind::Queue, {queue}});
        QList<int>& numbers = propose()[queue];
        std::generate_n(std::back_inserter(numbers), 20, [this] { return newNumber(); });
        caller.send(queue, numbers);
        confirm();
    }

    void visit(quint16 port) override
    {
        HttpCaller caller(port);
        const auto act = [&](const Json& action) {
            caller.api("POST", "act/repairs", {{"selection", Json::object()}, {"action", action}});
        };
        proposeToMove(queue, deadLetters);
        act({{"kind", "deadLetter"}});
        confirm();
        proposeToMove(deadLetters, queue);
        if (below(2) == 0) {
            caller.api("POST", "resubmit/repairs", {{"all", true}});
        } else {
            act({{"kind", "resubmit"}, {"sqlAction", "SET mended = TRUE"}});
        }
        confirm();
    }

private:
    static constexpr const char* queue = "repairs";
    static constexpr const char* deadLetters = "repairs/$deadletterqueue";

    void proposeToMove(const QByteArray& from, const QByteArray& to)
    {
        Holdings& next = propose();
        next[to] << std::exchange(next[from], {});
    }
};

/// Restores batches, as an import of messages does, and purges them.
class MessageImportCustomer : public Customer {
public:
    MessageImportCustomer() : Customer("message import") {}

    void setUp(quint16 port) override { HttpCaller(port).create({EntityKind::Queue, {queue}}); }

    void visit(quint16 port) override
    {
        HttpCaller caller(port);
        if (held(queue).size() > 2 * backlog) {
            propose()[queue] = {};
            caller.api("POST", "purge/imports");
            confirm();
        }
        std::vector<ReceivedMessage> batch;
        for (QList<int>& numbers = propose()[queue]; batch.size() < 5;) {
            numbers << newNumber();
            batch.push_back({messageNumbered(numbers.last())});
        }
        caller.api("POST", "restore/imports", {{"messages", listToJson(batch)}});
        confirm();
    }

private:
    static constexpr const char* queue = "imports";
};

/// Replaces a topic, its subscriptions and a flow by the next generation's, whose number is in their names.
class TopologyImportCustomer : public Customer {
public:
    TopologyImportCustomer() : Customer("topology import") {}

    void setUp(quint16) override {}

    void visit(quint16 port) override
    {
        const int number = newNumber();
        const QString topic = prefix + QString::number(number);
        std::vector<EntityDescription> entities{{EntityKind::Topic, {topic}}};
        for (const char* name : {"a", "b", "c"}) {
            const Rule rule{"r", SqlExpression{QString("%1 = %2").arg(name).arg(number)}};
            entities.push_back({EntityKind::Subscription, {topic, name}, {}, {rule}});
        }
        Json old = Json::array();
        for (const int generation : held("flows")) {
            old.push_back(toJson(prefix + QString::number(generation)));
        }
        propose() = {{"entities", QList<int>(std::ssize(entities), number)}, {"flows", {number}}};
        HttpCaller(port).api("POST", "apply",
                             {{"entities", listToJson(entities)},
                              {"flows", Json::array({passingFlow(topic, topic + "/subscriptions/a", topic)})},
                              {"remove", old},
                              {"removeFlows", old}});
        confirm();
    }

private:
    static constexpr const char* prefix = "generation-";

    QList<int> observe(HttpCaller& caller, const QByteArray& place) override
    {
        QList<int> generations;
        const Json listed = caller.api("GET", place);
        for (const Json& item : listed.at(place.toStdString())) {
            const auto name = fromJson<QString>(place == "flows" ? item.at("flow").at("name") : item.at("path"));
            if (name.startsWith(prefix)) {
                generations << name.section('/', 0, 0).remove(prefix).toInt();
            }
        }
        return generations;
    }
};

/// A flow passes its messages from one queue to another, each exactly once.
class FlowCustomer : public Customer {
public:
    FlowCustomer() : Customer("flow") {}

    void setUp(quint16 port) override
    {
        HttpCaller caller(port);
        caller.create({EntityKind::Queue, {source}});
        caller.create({EntityKind::Queue, {target}});
        caller.api("POST", "flows", passingFlow("passing", source, target));
        propose()[source] = {};
        confirm();
    }

    void visit(quint16 port) override
    {
        HttpCaller caller(port);
        const int number = newNumber();
        propose()[target] << number;
        caller.send(source, {number});
        confirm();
        for (; held(target).size() > backlog; confirm()) {
            const auto [message, stamp] =
                fromJson<ReceivedMessage>(caller.api("POST", "receive/flow-out", {{"wait", "50 s"}})["messages"].at(0));
            proposeWithout(target, numberOf(message.body.content()));
            caller.api("POST", "complete/flow-out",
                       {{"lockTokens", Json::array({toJson(stamp.lock->token.toString(QUuid::WithoutBraces))})}});
        }
    }

private:
    static constexpr const char* source = "flow-in"; ///< It sorts first, so no message slips by between two looks.
    static constexpr const char* target = "flow-out";
};

} // namespace

void addControlCustomers(Customers& customers)
{
    customers.push_back(std::make_unique<ResubmitCustomer>());
    customers.push_back(std::make_unique<MessageImportCustomer>());
    customers.push_back(std::make_unique<TopologyImportCustomer>());
    customers.push_back(std::make_unique<FlowCustomer>());
}

} // namespace busbar::test
