#include "ui/shell/remotes/remotes.h"

#include "client/azure/remote.h"
#include "ui/shell/actions.h"
#include "ui/shell/desk.h"
#include "ui/shell/remotes/remote_dialog.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/prompts.h"

#include <QSettings>
#include <QUuid>

namespace busbar::ui {
namespace {

QString settingOf(const QString& id, const QString& field)
{
    return QString("remotes/%1/%2").arg(id, field);
}

} // namespace

Remotes::Remotes(Desk& desk, const Actions& actions, std::shared_ptr<Keychain> keychain)
    : QObject(&desk), m_desk(desk), m_keychain(std::move(keychain))
{
    actions.addRemote->setEnabled(true);
    connect(actions.addRemote, &QAction::triggered, this, [this] { m_desk.front().settleEdits([this] { choose(); }); });
    connect(actions.removeRemote, &QAction::triggered, this,
            [this] { m_desk.front().settleEdits([this] { confirmRemove(); }); });

    QSettings settings;
    settings.beginGroup("remotes");
    for (const QString& id : settings.childGroups()) {
        restore(id);
    }
}

const Connection& Remotes::list(const QString& name, const client::RemoteTarget& target)
{
    std::unique_ptr<client::RemoteNamespace> broker = client::connectRemote(target);
    client::RemoteNamespace* remote = broker.get();
    return m_desk.add(std::make_unique<Connection>(name, std::move(broker), remote));
}

const Connection& Remotes::open(const QString& name, const client::RemoteTarget& target)
{
    const Connection& connection = list(name, target);
    m_desk.goTo({&connection});
    return connection;
}

void Remotes::restore(const QString& id)
{
    const QSettings settings;
    const QString name = settings.value(settingOf(id, "name")).toString();
    const auto take = [this, id, name,
                       caFile = settings.value(settingOf(id, "caFile")).toString()](const Result<QString>& text) {
        try {
            list(name, client::RemoteTarget::parse(text.value(), caFile));
            m_ids.insert(name, id);
        } catch (const Error& error) {
            Banner& banner = m_desk.local().banner();
            banner.showMessage(State::Warning,
                               tr("The remote namespace %1 cannot be opened: %2").arg(name, error.message()));
            banner.offer(tr("Forget it"), [this, id] { forget(id); });
        }
    };
    if (const QVariant login = settings.value(settingOf(id, "login")); login.isValid()) {
        take(login.toString());
    } else {
        m_keychain->read(id, {this, take});
    }
}

void Remotes::choose()
{
    auto* dialog = new RemoteDialog(m_desk.names(), &m_desk);
    connect(dialog, &RemoteDialog::reached, this,
            [this](const QString& name, const client::RemoteTarget& target, bool kept) {
                try {
                    const Connection& connection = open(name, target);
                    if (kept) {
                        keep(connection);
                    }
                } catch (const Error& error) {
                    m_desk.front().banner().showError(error);
                }
            });
    dialog->open();
}

void Remotes::keep(const Connection& connection)
{
    const client::RemoteTarget& target = connection.remote()->target();
    const QString id = QUuid::createUuid().toString(QUuid::WithoutBraces);
    const auto record = [this, id, name = connection.name(), caFile = target.caFile] {
        QSettings settings;
        settings.setValue(settingOf(id, "name"), name);
        settings.setValue(settingOf(id, "caFile"), caFile);
        m_ids.insert(name, id);
    };
    if (target.usesAzureLogin) {
        record();
        QSettings().setValue(settingOf(id, "login"), target.toString());
        return;
    }
    const auto finish = [this, id, record, name = connection.name()](const Result<>& result) {
        if (!result.ok()) {
            m_desk.front().banner().showMessage(
                State::Warning, tr("%1 is open until the window closes, but is not kept: its connection string needs a "
                                   "system keychain, and none took it (%2).")
                                    .arg(name, result.error().message()));
        } else if (m_desk.names().contains(name)) {
            record();
        } else {
            forget(id);
        }
    };
    m_keychain->write(id, target.toString(), {this, finish});
}

void Remotes::confirmRemove()
{
    const Connection* connection = &m_desk.front().connection();
    confirm(&m_desk, tr("Disconnect from %1?").arg(connection->name()),
            tr("Busbar forgets the connection and any key it kept. Nothing in the namespace changes."),
            tr("Disconnect"), [this, connection] {
                const QString id = m_ids.take(connection->name());
                m_desk.remove(*connection);
                if (!id.isEmpty()) {
                    forget(id);
                }
            });
}

void Remotes::forget(const QString& id)
{
    QSettings settings;
    const bool hasSecret = !settings.contains(settingOf(id, "login"));
    settings.remove("remotes/" + id);
    if (hasSecret) {
        m_keychain->remove(id, {this, [this, id](const Result<>& result) {
                                    if (!result.ok()) {
                                        m_desk.front().banner().showMessage(
                                            State::Warning, tr("The keychain may still hold the entry %1 of Busbar: %2")
                                                                .arg(id, result.error().message()));
                                    }
                                }});
    }
}

} // namespace busbar::ui
