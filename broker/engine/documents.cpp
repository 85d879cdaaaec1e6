#include "engine/documents.h"

#include "engine/storage.h"

namespace busbar::engine {

Documents::Collection Documents::takeLoaded(const QString& collection)
{
    return std::exchange(m_loaded[collection], {});
}

void Documents::put(const QString& collection, const QString& key, QByteArray document)
{
    m_storage.putDocument(collection, key, std::move(document));
}

void Documents::remove(const QString& collection, const QString& key)
{
    m_storage.putDocument(collection, key, std::nullopt);
}

void Documents::restore(const QString& collection, const QString& key, QByteArray document)
{
    m_loaded[collection][key] = std::move(document);
}

} // namespace busbar::engine
