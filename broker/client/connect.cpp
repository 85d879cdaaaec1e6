#include "client/connect.h"

#include "client/control_namespace.h"
#include "model/data_folder.h"

#include <QNetworkReply>

namespace busbar::client {

std::unique_ptr<Namespace> connectTo(const QString& connectionString)
{
    return std::make_unique<ControlNamespace>(ConnectionString::parse(connectionString));
}

void isBusbar(const QString& connectionString, QObject* owner, Reply<bool> reply)
{
    auto* transport = new ControlTransport(ConnectionString::parse(connectionString));
    transport->setParent(owner);
    QNetworkReply* answer = transport->open({"GET", "info"});
    QObject::connect(answer, &QNetworkReply::finished, transport, [transport, answer, reply] {
        transport->deleteLater();
        // A port that speaks only AMQP hangs up, or answers with something that is not HTTP.
        const bool someoneIsThere = answer->attribute(QNetworkRequest::HttpStatusCodeAttribute).isValid() ||
                                    answer->error() == QNetworkReply::RemoteHostClosedError ||
                                    answer->error() == QNetworkReply::ProtocolFailure;
        const std::optional<Error> failure = transport->failureOf(*answer);
        if (failure && !someoneIsThere) {
            reply(*failure);
        } else {
            reply(!failure || failure->kind() != ErrorKind::Unreachable);
        }
    });
}

std::optional<QString> findLocalBroker(const QString& dataFolder)
{
    const std::optional<ConnectionString> running = findRunningBroker(dataFolder);
    return running ? std::optional(running->toString()) : std::nullopt;
}

} // namespace busbar::client
