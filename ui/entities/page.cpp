#include "ui/entities/page.h"

namespace busbar::ui {

Page::Page(client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_broker(broker), m_catalog(catalog)
{
    connect(&catalog, &Catalog::changed, this, [this](const CatalogChange& change) {
        if (!m_address.name.isEmpty()) {
            follow(change);
        }
    });
}

void Page::showEntity(const Address& entity)
{
    if (entity != m_address && m_catalog.find(entity)) {
        leave();
        m_address = entity;
        load();
    }
}

void Page::leave()
{
    ++m_visit;
    m_address = {};
    setUnsavedEdits(false);
}

void Page::reveal(const QString&) {}

void Page::follow(const CatalogChange&) {}

void Page::save(Reply<> reply)
{
    reply(Done());
}

void Page::discard()
{
    if (entity()) {
        load();
    }
    setUnsavedEdits(false);
}

void Page::setUnsavedEdits(bool unsaved)
{
    if (std::exchange(m_unsaved, unsaved) != unsaved) {
        emit unsavedEditsChanged();
    }
}

} // namespace busbar::ui
