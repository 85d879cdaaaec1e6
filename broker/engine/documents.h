#pragma once

#include <QByteArray>
#include <QString>

#include <map>

namespace busbar::engine {

class Storage;

/// Small durable records for the broker's other parts, such as flows and their runs. A change is committed together
/// with everything else of the same turn of the event loop, and Engine::whenDurable() covers it.
class Documents {
public:
    using Collection = std::map<QString, QByteArray>;

    explicit Documents(Storage& storage) : m_storage(storage) {}

    /// What the collection held when the broker started. Its owner calls this once, and keeps what it needs.
    Collection takeLoaded(const QString& collection);

    /// Never throws: while commits fail, the change waits with the others.
    void put(const QString& collection, const QString& key, QByteArray document);
    void remove(const QString& collection, const QString& key);

    void restore(const QString& collection, const QString& key, QByteArray document);

private:
    Storage& m_storage;
    std::map<QString, Collection> m_loaded;
};

} // namespace busbar::engine
