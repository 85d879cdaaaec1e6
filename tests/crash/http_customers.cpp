#include "crash/customer.h"
#include "support/pubsub_client.h"

namespace busbar::test {
namespace {

/// Sends to a topic, and empties one subscription by peek-lock and the queue behind the other by receive-and-delete.
class RestCustomer : public Customer {
public:
    RestCustomer() : Customer("REST") {}

    void setUp(quint16 port) override
    {
        HttpCaller caller(port);
        caller.create({EntityKind::Queue, {archive}});
        caller.create({EntityKind::Topic, {"news"}});
        caller.create({EntityKind::Subscription, Address::parse(subscription), {}, {Rule::matchAll()}});
        caller.create({EntityKind::Subscription, {"news", "passed"}, {.forwardTo = archive}, {Rule::matchAll()}});
    }

    void visit(quint16 port) override
    {
        HttpCaller caller(port);
        const int number = newNumber();
        Holdings& next = propose();
        next[subscription] << number;
        next[archive] << number;
        caller.call("POST", "/news/messages", contentNumbered(number));
        confirm();
        for (; held(subscription).size() > backlog; confirm()) {
            const HttpResponse locked = caller.call("POST", "/news/subscriptions/locked/messages/head");
            proposeWithout(subscription, numberOf(locked.body));
            caller.call("DELETE", QUrl(locked.header("Location")).path().toUtf8());
        }
        for (; held(archive).size() > backlog; confirm()) {
            propose()[archive].removeFirst();
            numberOf(caller.call("DELETE", "/archive/messages/head").body);
        }
    }

private:
    static constexpr const char* subscription = "news/subscriptions/locked";
    static constexpr const char* archive = "archive";
};

/// About half of its content goes to blobs.
class PubSubCustomer : public Customer {
public:
    explicit PubSubCustomer(PubSubClient::Version version)
        : Customer(version == PubSubClient::Version::V1 ? "PubSub V1" : "PubSub V2"), m_version(version),
          m_place(isV1() ? "PubSubRouter/subscriptions/s" : "pubsubv2router/subscriptions/s")
    {
    }

    void setUp(quint16 port) override
    {
        HttpCaller(port).api("PUT", "pubsub/settings", {{"claimCheckBytes", 500}, {"v2ClaimCheckBytes", 500}});
        PubSubClient(servedConnectionString(port), m_version).receive("s");
    }

    void visit(quint16 port) override
    {
        PubSubClient client(servedConnectionString(port), m_version);
        const int number = newNumber();
        propose()[m_place] << number;
        succeeded(client.publish(contentNumbered(number)));
        confirm();
        for (; held(m_place).size() > backlog; confirm()) {
            const auto [taken, receipt] = take(client, port);
            proposeWithout(m_place, taken);
            succeeded(client.post("Acknowledge",
                                  {{"Subscription", "s"}, {isV1() ? "LockToken" : "SequenceNumber", receipt}}));
        }
    }

private:
    bool isV1() const { return m_version == PubSubClient::Version::V1; }

    std::pair<int, Json> take(PubSubClient& client, quint16 port)
    {
        if (!isV1()) { // V2 never hands a message out twice, even if its answer was lost.
            const auto [message, stamp] =
                fromJson<ReceivedMessage>(HttpCaller(port).api("GET", "peek/" + m_place + "?count=1")["messages"][0]);
            if (stamp.state == MessageState::Deferred) {
                return {held(m_place).first(), stamp.sequenceNumber};
            }
        }
        const Json message = client.receive("s", "&batchSize=1").at(0);
        return {numberOf(contentOf(message)), message.at(isV1() ? "LockToken" : "sequenceNumber")};
    }

    PubSubClient::Version m_version;
    QByteArray m_place;
};

/// Replaces one blob again and again.
class BlobCustomer : public Customer {
public:
    BlobCustomer() : Customer("blob") {}

    void setUp(quint16 port) override { visit(port); }

    void visit(quint16 port) override
    {
        const int large = 32 * newNumber();
        propose()["inbox/latest"] = {large};
        HttpCaller(port).call("PUT", "/blobs/inbox/latest", contentNumbered(large));
        confirm();
    }

private:
    QList<int> observe(HttpCaller& caller, const QByteArray& place) override
    {
        return {numberOf(caller.call("GET", "/_busbar/blob?path=" + place).body)};
    }
};

} // namespace

void addHttpCustomers(Customers& customers)
{
    customers.push_back(std::make_unique<RestCustomer>());
    customers.push_back(std::make_unique<PubSubCustomer>(PubSubClient::Version::V1));
    customers.push_back(std::make_unique<PubSubCustomer>(PubSubClient::Version::V2));
    customers.push_back(std::make_unique<BlobCustomer>());
}

} // namespace busbar::test
