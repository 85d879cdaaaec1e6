#include "remote_shop.h"

namespace busbar::test {

using client::Namespace;

void Caller::send(const Address& target, const std::vector<Message>& messages) const
{
    ask(&Namespace::send, target, messages);
}

Messages Caller::peek(const Address& source) const
{
    Messages all;
    for (;;) {
        const auto page =
            ask<Messages>(&Namespace::peek, source, all.empty() ? 0 : all.back().stamp.sequenceNumber + 1, 250);
        if (page.empty()) {
            return all;
        }
        all.insert(all.end(), page.begin(), page.end());
    }
}

Messages Caller::receive(const Address& source, int count) const
{
    return ask<Messages>(&Namespace::receive, source, count, Duration(0));
}

QStringList Caller::subjectsIn(const Address& source) const
{
    QStringList subjects;
    for (const ReceivedMessage& received : peek(source)) {
        subjects << received.message.subject.value_or("");
    }
    return subjects;
}

ActionReport Caller::act(const Address& source, const ActionRequest& request) const
{
    client::Job job;
    Answer<ActionReport> answer;
    space->messageTools().actOnAll(source, request, job, answer.reply());
    return answer.value();
}

void Caller::kill(const Address& entity, const QString& reason) const
{
    act(entity, {{}, {.kind = ActionKind::DeadLetter, .reason = reason}});
}

RemoteShop::RemoteShop(const Topology& topology, const client::RemoteTiming& timing) : broker(topology)
{
    connect(target(), timing);
}

client::RemoteTarget RemoteShop::target()
{
    client::RemoteTarget overTls =
        client::RemoteTarget::parse(broker.ownerConnectionString(), broker.certificatePath());
    overTls.connection.useDevelopmentEmulator = false;
    return overTls;
}

void RemoteShop::connect(const client::RemoteTarget& to, const client::RemoteTiming& timing)
{
    remote = client::connectRemote(to, timing);
    remote->setReadOnly(false);
    space = remote.get();
}

void RemoteShop::inject(const Fault& fault)
{
    broker.withEngine([&](engine::Engine& engine) {
        engine.faults().clear();
        engine.faults().add(fault);
    });
}

qint64 RemoteShop::strikes()
{
    return broker.withEngine([](engine::Engine& engine) { return engine.faults().all().at(0).strikes; });
}

std::vector<Message> numbered(int count, const Message& pattern)
{
    std::vector<Message> messages(static_cast<std::size_t>(count), pattern);
    for (int number = 0; Message & message : messages) {
        message.subject = QString::number(++number);
    }
    return messages;
}

std::vector<QUuid> lockTokensOf(const Messages& messages)
{
    std::vector<QUuid> tokens;
    for (const ReceivedMessage& received : messages) {
        tokens.push_back(received.stamp.lock->token);
    }
    return tokens;
}

} // namespace busbar::test
