#include "cli/broker_connection.h"

#include "client/connect.h"
#include "model/data_folder.h"

namespace busbar::cli {
namespace {

constexpr const char* connectionVariable = "BUSBAR_CONNECTION";

std::unique_ptr<client::Namespace> connectToGiven(const QString& connectionString, const QString& origin)
{
    try {
        return client::connectTo(connectionString);
    } catch (const Error& error) {
        throw UsageError(error.within(origin).message());
    }
}

} // namespace

std::vector<Option> withClientOptions(std::vector<Option> options)
{
    options.push_back({"--connection", "STRING", "The broker (default: $BUSBAR_CONNECTION, else the local one)"});
    options.push_back({"--data", "DIR", "Use the broker that runs on this data folder"});
    options.push_back({"--json", {}, "Print JSON"});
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
    arguments.allowOneOf({"--connection", "--data"});
    if (arguments.has("--connection")) {
        m_namespace = connectToGiven(arguments.text("--connection"), "--connection");
    } else if (const std::optional<QString> folder = arguments.read("--data", someText)) {
        const std::optional<QString> running = client::findLocalBroker(*folder);
        if (!running) {
            throw Error(ErrorKind::Unreachable, QString("No broker is running on the folder %1.").arg(*folder));
        }
        m_namespace = client::connectTo(*running);
    } else if (!qEnvironmentVariableIsEmpty(connectionVariable)) {
        m_namespace = connectToGiven(qEnvironmentVariable(connectionVariable), connectionVariable);
    } else {
        const std::optional<QString> running = client::findLocalBroker(defaultDataFolder());
        m_isGuess = !running;
        m_namespace = client::connectTo(running.value_or(ConnectionString::emulator().toString()));
    }
}

client::Diagnostics& BrokerConnection::diagnostics()
{
    if (!m_namespace->diagnostics()) {
        throw Error(ErrorKind::NotImplemented, "This command needs a Busbar broker, reached through its control API.");
    }
    return *m_namespace->diagnostics();
}

Error BrokerConnection::explained(const Error& error) const
{
    if (m_isGuess && error.kind() == ErrorKind::Unreachable) {
        return {error.kind(), error.message() + " Start one with 'busbar serve', or name one with --connection."};
    }
    if (m_isGuess && error.kind() == ErrorKind::Unauthorized) {
        return {error.kind(), error.message() + " To use a secret key, give --data or --connection."};
    }
    return error;
}

} // namespace busbar::cli
