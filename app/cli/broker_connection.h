#pragma once

#include "cli/command.h"
#include "cli/console_job.h"
#include "client/namespace.h"

#include <QEventLoop>

#include <memory>

namespace busbar::cli {

/// A command's own options, followed by those of every client command, such as `--connection` and `--json`.
std::vector<Option> withClientOptions(std::vector<Option> options);

/// The positional `ENTITY`.
Option entityOption(const QString& help);
Address entityOf(const Arguments& arguments);

/// `--dead-letters`, and the entity or its dead letters as that says.
Option deadLettersOption();
Address sourceOf(const Arguments& arguments);

/// The broker that a client command talks to.
class BrokerConnection {
public:
    explicit BrokerConnection(const Arguments& arguments);

    client::Namespace& space() { return *m_namespace; }

    /// Starts asynchronous work, giving it the Reply, and returns its value or throws its Error.
    /// Client commands run no other event loop, so this one is never nested.
    template <typename T = Done>
    T wait(const std::function<void(Reply<T>)>& start)
    {
        QEventLoop loop;
        std::optional<Result<T>> answer;
        start({&loop, [&](const Result<T>& result) {
                   answer.emplace(result);
                   loop.quit();
               }});
        if (!answer) {
            loop.exec();
        }
        if (!answer->ok()) {
            throw Error(answer->error().kind(), answer->error().message() + adviceOn(answer->error()));
        }
        return answer->value();
    }

    /// The same for a call of the namespace or a facet: `broker.ask<EntityInfo>(&Namespace::entity, address)`.
    template <typename T = Done, typename Method, typename Facet, typename... Parameters>
    T ask(Method Facet::* method, const Parameters&... parameters)
    {
        return wait<T>([&](Reply<T> reply) { std::invoke(method, facet<Facet>(), parameters..., reply); });
    }

    /// The same for long work, which Ctrl+C stops.
    template <typename T>
    T work(const std::function<void(client::Job&, const Reply<T>&)>& start)
    {
        ConsoleJob job;
        T value = wait<T>([&](Reply<T> reply) { start(job, reply); });
        m_wasInterrupted = job.isCancelled();
        return value;
    }

    bool wasInterrupted() const { return m_wasInterrupted; }

    /// For a command that found no messages: if the source is a topic, says where they are.
    void noteIfTopic(const Address& source);

private:
    template <typename Facet>
    Facet& facet()
    {
        if constexpr (std::is_same_v<Facet, client::MessageTools>) {
            return space().messageTools();
        } else if constexpr (std::is_same_v<Facet, client::Diagnostics>) {
            return diagnostics();
        } else {
            return space();
        }
    }

    client::Diagnostics& diagnostics();
    QString adviceOn(const Error& error) const; ///< What to do about it on the command line; often empty.

    std::shared_ptr<client::Namespace> m_namespace;
    bool m_wasInterrupted = false;
    bool m_isGuess = false; ///< Nothing named a broker, so this is the emulator's address.
};

} // namespace busbar::cli
