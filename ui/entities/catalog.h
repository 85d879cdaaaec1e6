#pragma once

#include "client/namespace.h"

namespace busbar::ui {

/// What one notice changed in a Catalog. An entity that was deleted and made again is both removed and added.
struct CatalogChange {
    std::vector<Address> added;
    std::vector<Address> removed;
    std::vector<Address> edited; ///< Its description differs, and perhaps its counts.
    std::vector<Address> moved;  ///< Only its messages or counts changed.

    bool touches(const Address& entity) const;
    bool touchesTopic(const Address& topic) const;   ///< The topic or any of its subscriptions, in any way.
    bool redefinesTopic(const Address& topic) const; ///< The same, leaving out `moved`.
};

/// Every entity of a namespace with its counts, following the broker by itself.
/// Pointers and references into it last until the next changed().
class Catalog : public QObject {
    Q_OBJECT

public:
    explicit Catalog(client::Namespace& broker, QObject* parent = nullptr);

    bool isLoaded() const { return m_loaded; }
    bool isEmpty() const { return m_entities.empty(); }

    /// In name order, each topic followed by its subscriptions.
    std::vector<const EntityInfo*> entities() const;

    const EntityInfo* find(const Address& entity) const; ///< Null if there is none.
    std::vector<const EntityInfo*> subscriptionsOf(const Address& topic) const;
    Topology topology() const;

    /// Takes in the answer to an edit, so that the window shows it before the broker's notice arrives.
    void record(const EntityInfo& entity);

    void reload();

signals:
    void changed(const busbar::ui::CatalogChange& change); ///< Also for the first load, however empty.
    void failed(const busbar::Error& error);

private:
    using Key = std::pair<QString, QString>;
    static Key keyOf(const Address& entity);

    void take(const std::vector<EntityInfo>& entities, const std::vector<Address>& gone);
    void replaceAll(const std::vector<EntityInfo>& entities);

    client::Namespace& m_broker;
    std::map<Key, EntityInfo> m_entities;
    bool m_loaded = false;
    int m_loads = 0; ///< Numbers the requests for the whole list; the newest wins.
    bool m_loading = false;
    std::vector<client::Changes> m_overtaken; ///< Notices that arrived while the list was on its way.
};

} // namespace busbar::ui
