#include "ui/entities/page.h"

namespace busbar::ui {

Page::Page(client::Namespace& broker, Catalog& catalog, QWidget* parent) : Pane(broker, catalog, parent)
{
    connect(&catalog, &Catalog::changed, this, [this](const CatalogChange& change) {
        if (!m_address.name.isEmpty()) {
            follow(change);
        }
    });
}

void Page::showEntity(const Address& entity)
{
    if (entity != m_address && catalog().find(entity)) {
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

void Page::follow(const CatalogChange&) {}

void Page::discard()
{
    if (entity()) {
        load();
    }
    Pane::discard();
}

} // namespace busbar::ui
