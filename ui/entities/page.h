#pragma once

#include "ui/entities/pane.h"

namespace busbar::ui {

/// One tab of an entity. A page is made once and shows one entity after another. Edits survive a visit to another tab
/// of the same entity.
class Page : public Pane {
    Q_OBJECT

public:
    Page(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

    /// Called by the shell when this page comes to the front. Calls load() unless it already shows that entity.
    void showEntity(const Address& entity);

    /// Called by the shell when another entity is chosen, so that a hidden page does no work.
    void leave();

    const Address& address() const { return m_address; } ///< Empty after leave().

    void discard() override; ///< Calls load().

protected:
    /// Show entity(), which exists, from the start.
    virtual void load() = 0;

    /// The catalog changed while this page had an entity; perhaps not that entity. If it was deleted, entity() is null.
    virtual void follow(const CatalogChange& change);

    const EntityInfo* entity() const { return catalog().find(m_address); }

    /// A reply that is dropped if the page has moved to another entity before it arrives.
    template <typename T>
    Reply<T> whileShown(std::function<void(const Result<T>&)> function)
    {
        return {this, [this, visit = m_visit, function = std::move(function)](const Result<T>& result) {
                    if (visit == m_visit) {
                        function(result);
                    }
                }};
    }

private:
    Address m_address;
    int m_visit = 0;
};

} // namespace busbar::ui
