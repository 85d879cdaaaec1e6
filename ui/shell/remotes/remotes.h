#pragma once

#include "client/azure/target.h"
#include "ui/shell/remotes/keychain.h"

namespace busbar::ui {

struct Actions;
class Connection;
class Desk;

/// Adds remote namespaces to the desk, keeps them for the next run, and forgets them. The settings hold a name and a
/// certificate's path; a connection string goes to the keychain or nowhere.
class Remotes : public QObject {
    Q_OBJECT

public:
    /// Lists those that were kept.
    Remotes(Desk& desk, const Actions& actions, std::shared_ptr<Keychain> keychain);

    /// Opens it for this run, and goes there. Throws Error.
    const Connection& open(const QString& name, const client::RemoteTarget& target);

private:
    const Connection& list(const QString& name, const client::RemoteTarget& target);
    void restore(const QString& id);
    void choose();
    void keep(const Connection& connection);
    void confirmRemove();
    void forget(const QString& id);

    Desk& m_desk;
    std::shared_ptr<Keychain> m_keychain;
    QHash<QString, QString> m_ids; ///< Of those that are kept, by name.
};

} // namespace busbar::ui
