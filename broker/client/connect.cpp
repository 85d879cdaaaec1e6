#include "client/connect.h"

#include "client/azure/remote.h"
#include "client/control_namespace.h"
#include "model/data_folder.h"

#include <QNetworkReply>

namespace busbar::client {
namespace {

void isBusbar(const ConnectionString& connection, QObject* owner, Reply<bool> reply)
{
    auto* transport = new ControlTransport(connection);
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

} // namespace

std::unique_ptr<Namespace> connectTo(const QString& connectionString)
{
    return std::make_unique<ControlNamespace>(ConnectionString::parse(connectionString));
}

void connectToAny(const QString& text, QObject* owner, Reply<std::shared_ptr<Namespace>> reply)
{
    const RemoteTarget target = RemoteTarget::parse(text);
    const Reply<bool> choose(owner, [target, reply](const Result<bool>& answer) {
        if (!answer.ok()) {
            reply(answer.error());
        } else if (answer.value()) {
            reply(std::shared_ptr<Namespace>(std::make_shared<ControlNamespace>(target.connection)));
        } else {
            reply(std::shared_ptr<Namespace>(connectRemote(target)));
        }
    });
    if (target.usesAzureLogin || RemoteTarget::isImplied(text)) {
        QMetaObject::invokeMethod(owner, [choose] { choose(false); }, Qt::QueuedConnection);
    } else {
        isBusbar(target.connection, owner, choose);
    }
}

std::optional<QString> findLocalBroker(const QString& dataFolder)
{
    const std::optional<ConnectionString> running = findRunningBroker(dataFolder);
    return running ? std::optional(running->toString()) : std::nullopt;
}

} // namespace busbar::client
