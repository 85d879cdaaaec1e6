#pragma once

#include "cli/command.h"
#include "client/namespace.h"

#include <QEventLoop>

#include <memory>

namespace busbar::cli {

/// A command's own options, followed by those of every client command: `--connection`, `--data` and `--json`.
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
            throw explained(answer->error());
        }
        return answer->value();
    }

    /// The same for a call of the namespace: `broker.ask<qint64>(&Namespace::purge, source)`.
    template <typename T = Done, typename Method, typename... Parameters>
    T ask(Method method, const Parameters&... parameters)
    {
        return wait<T>([&](Reply<T> reply) { std::invoke(method, space(), parameters..., reply); });
    }

private:
    Error explained(const Error& error) const;

    std::unique_ptr<client::Namespace> m_namespace;
    bool m_isGuess = false; ///< Nothing named a broker, so this is the emulator's address.
};

} // namespace busbar::cli
