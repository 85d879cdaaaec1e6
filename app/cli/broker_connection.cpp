#include "cli/broker_connection.h"

#include "cli/console.h"
#include "client/azure/remote.h"
#include "client/connect.h"
#include "model/data_folder.h"

namespace busbar::cli {
namespace {

constexpr const char* connectionVariable = "BUSBAR_CONNECTION";

QString checkedConnection(const QString& text, const QString& origin)
{
    try {
        client::RemoteTarget::parse(text);
        return text;
    } catch (const Error& error) {
        throw UsageError(error.within(origin).message());
    }
}

/// Nothing if the user named no broker, and none runs on the default folder.
std::optional<QString> namedConnection(const Arguments& arguments)
{
    arguments.allowOneOf({"--connection", "--data"});
    if (arguments.has("--connection")) {
        return checkedConnection(arguments.text("--connection"), "--connection");
    }
    if (const std::optional<QString> folder = arguments.read("--data", someText)) {
        std::optional<QString> running = client::findLocalBroker(*folder);
        if (!running) {
            throw Error(ErrorKind::Unreachable, QString("No broker is running on the folder %1.").arg(*folder));
        }
        return running;
    }
    if (!qEnvironmentVariableIsEmpty(connectionVariable)) {
        return checkedConnection(qEnvironmentVariable(connectionVariable), connectionVariable);
    }
    return client::findLocalBroker(defaultDataFolder());
}

} // namespace

std::vector<Option> withClientOptions(std::vector<Option> options)
{
    const auto add = [&](Option option) {
        option.heading = "Connection options";
        options.push_back(std::move(option));
    };
    options.push_back({"--json", {}, "Print JSON, one object a line"});
    add({"--connection", "STRING", "The broker (default: $BUSBAR_CONNECTION, else the local one)"});
    add({"--data", "DIR", "Use the broker that runs on this data folder"});
    add({"--remote", {}, "Use only Azure's protocols, even with a Busbar"});
    add({"--ca-file", "FILE", "Like --remote, trusting the certificates in this PEM file"});
    add({"--unlock", {}, "Allow changes to a remote namespace, which is read-only otherwise"});
    return options;
}

Option entityOption(const QString& help)
{
    return {"ENTITY", {}, help, Option::Use::Required};
}

Address entityOf(const Arguments& arguments)
{
    Address address = Address::parse(arguments.text("ENTITY"));
    if (address.name.isEmpty()) {
        throw UsageError("ENTITY must be a name such as orders or orders/subscriptions/billing.");
    }
    return address;
}

Option deadLettersOption()
{
    return {"--dead-letters", {}, "Its dead letters instead"};
}

Address sourceOf(const Arguments& arguments)
{
    const Address entity = entityOf(arguments);
    return arguments.has("--dead-letters") && entity.subQueue == SubQueue::Main ? entity.deadLetters() : entity;
}

BrokerConnection::BrokerConnection(const Arguments& arguments)
{
    const std::optional<QString> named = namedConnection(arguments);
    const QString text = named.value_or(ConnectionString::emulator().toString());
    m_isGuess = !named;
    if (arguments.has("--remote") || arguments.has("--ca-file")) {
        const QString caFile = arguments.read("--ca-file", someText).value_or(QString());
        m_namespace = client::connectRemote(client::RemoteTarget::parse(text, caFile));
    } else {
        QObject owner;
        m_namespace = wait<std::shared_ptr<client::Namespace>>(std::bind_front(client::connectToAny, text, &owner));
    }
    if (auto* remote = qobject_cast<client::RemoteNamespace*>(m_namespace.get())) {
        remote->setReadOnly(!arguments.has("--unlock"));
    }
}

client::Diagnostics& BrokerConnection::diagnostics()
{
    if (!m_namespace->diagnostics()) {
        throw Error(ErrorKind::NotImplemented, "This command needs a Busbar broker, reached through its control API.");
    }
    return *m_namespace->diagnostics();
}

void BrokerConnection::noteIfTopic(const Address& source)
{
    try {
        if (!source.isSubscription() &&
            ask<EntityInfo>(&client::Namespace::entity, source.entity()).description.kind == EntityKind::Topic) {
            printNote(
                QString("%1 is a topic, which holds only scheduled messages. The others, and dead letters, are in "
                        "%1/subscriptions/NAME.")
                    .arg(source.name));
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::Unauthorized) { // A key that may only listen does without the note.
            throw;
        }
    }
}

QString BrokerConnection::adviceOn(const Error& error) const
{
    if (m_isGuess && error.kind() == ErrorKind::Unreachable) {
        return " Start one with 'busbar serve' or the explorer, or name one with --connection.";
    }
    if (m_isGuess && error.kind() == ErrorKind::Unauthorized) {
        return " Give the broker's folder as --data or, for a --memory broker, its --key in --connection.";
    }
    const auto refusalOf = [this](client::Capability capability) {
        return m_namespace ? m_namespace->whyNot(capability) : QString();
    };
    // The quoted phrases are Azure's own, which SDKs match too.
    const std::vector<std::pair<QString, const char*>> adviceByPhrase{
        {refusalOf(client::Capability::Write), " Pass --unlock."},
        {refusalOf(client::Capability::DirectResubmit), " Pass --through-topic."},
        {"could not be found", " 'busbar list' shows the names, and 'busbar create' makes an entity."},
        {"non-sessionful message receiver", " Pass --session ID or --any-session."},
    };
    for (const auto& [phrase, advice] : adviceByPhrase) {
        if (!phrase.isEmpty() && error.message().contains(phrase)) {
            return advice;
        }
    }
    return {};
}

} // namespace busbar::cli
