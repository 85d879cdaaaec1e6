#pragma once

#include "ui/entities/catalog.h"

namespace busbar::client {
class RemoteNamespace;
}

namespace busbar::ui {

/// A namespace that the window has open, with what is known of its entities.
class Connection {
public:
    /// `remote` is the same object as `broker`, if that is a remote one.
    Connection(QString name, std::unique_ptr<client::Namespace> broker, client::RemoteNamespace* remote = nullptr)
        : m_name(std::move(name)), m_broker(std::move(broker)), m_catalog(std::make_unique<Catalog>(*m_broker)),
          m_remote(remote)
    {
    }

    const QString& name() const { return m_name; }
    client::Namespace& broker() const { return *m_broker; }
    Catalog& catalog() const { return *m_catalog; }
    client::RemoteNamespace* remote() const { return m_remote; } ///< Null for the local broker.

private:
    QString m_name;
    std::unique_ptr<client::Namespace> m_broker;
    std::unique_ptr<Catalog> m_catalog;
    client::RemoteNamespace* m_remote;
};

} // namespace busbar::ui
