#pragma once

#include "ui/entities/catalog.h"
#include "ui/entities/destination.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace busbar::ui {

/// A row below a section's own in the tree, such as one flow.
struct Branch {
    QString name;
    QString summary;            ///< For its tooltip and for screen readers.
    std::optional<State> state; ///< Tints its icon: Muted for one that is off, Error for one that fails.
    bool operator==(const Branch&) const = default;
};

/// What fills the window beside the tree: a whole section, such as the flows, or (as a Page) one tab of an entity.
/// The shell never leaves it, and never closes, while it has unsaved edits: it asks the user, and then calls save() or
/// discard().
class Pane : public QWidget {
    Q_OBJECT

public:
    Pane(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

    /// Shows a Destination's item. A section is also given an empty one, for its own row in the tree.
    virtual void reveal(const QString& item);

    bool hasUnsavedEdits() const { return m_unsaved; }

    /// Shows any error on the pane itself, and then answers. On success there are no unsaved edits.
    virtual void save(Reply<> reply);

    /// Drops the edits.
    virtual void discard();

signals:
    void unsavedEditsChanged();
    void goToRequested(const busbar::ui::Destination& destination);
    void branchesChanged(const std::vector<busbar::ui::Branch>& branches);
    void noticed(busbar::ui::State state, const QString& text); ///< For the window's banner.

protected:
    void setUnsavedEdits(bool unsaved);
    void setBranches(const std::vector<Branch>& branches); ///< A section's; choosing one reveals its name.

    client::Namespace& broker() const { return m_broker; }
    Catalog& catalog() const { return m_catalog; }

private:
    client::Namespace& m_broker;
    Catalog& m_catalog;
    std::vector<Branch> m_branches;
    bool m_unsaved = false;
};

} // namespace busbar::ui
