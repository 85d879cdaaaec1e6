#pragma once

#include "ui/entities/catalog.h"

#include <QWidget>

namespace busbar::ui {

enum class Tab { Routing, Messages, DeadLetters, Rules, Properties };

/// A place in the window.
struct Destination {
    Address entity;
    std::optional<Tab> tab; ///< Without one, the current tab if the entity has it, otherwise its first.
    QString item;           ///< Given to the page's reveal(), such as a rule's name.
};

/// One tab of an entity. A page is made once and shows one entity after another.
/// The shell never moves it to another entity, and never closes, while it has unsaved edits: it asks the user, and
/// then calls save() or discard(). Edits survive a visit to another tab of the same entity.
class Page : public QWidget {
    Q_OBJECT

public:
    Page(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

    /// Called by the shell when this page comes to the front. Calls load() unless it already shows that entity.
    void showEntity(const Address& entity);

    /// Called by the shell when another entity is chosen, so that a hidden page does no work.
    void leave();

    const Address& address() const { return m_address; } ///< Empty after leave().

    virtual void reveal(const QString& item);

    bool hasUnsavedEdits() const { return m_unsaved; }

    /// Shows any error on the page itself, and then answers. On success there are no unsaved edits.
    virtual void save(Reply<> reply);

    /// Drops the edits. By default it calls load().
    virtual void discard();

signals:
    void unsavedEditsChanged();
    void goToRequested(const busbar::ui::Destination& destination);

protected:
    /// Show entity(), which exists, from the start.
    virtual void load() = 0;

    /// The catalog changed while this page had an entity; perhaps not that entity. If it was deleted, entity() is null.
    virtual void follow(const CatalogChange& change);

    void setUnsavedEdits(bool unsaved);

    client::Namespace& broker() const { return m_broker; }
    Catalog& catalog() const { return m_catalog; }
    const EntityInfo* entity() const { return m_catalog.find(m_address); }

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
    client::Namespace& m_broker;
    Catalog& m_catalog;
    Address m_address;
    int m_visit = 0;
    bool m_unsaved = false;
};

} // namespace busbar::ui
