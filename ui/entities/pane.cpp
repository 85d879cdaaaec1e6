#include "ui/entities/pane.h"

namespace busbar::ui {

Pane::Pane(client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_broker(broker), m_catalog(catalog)
{
}

void Pane::reveal(const QString&) {}

void Pane::save(Reply<> reply)
{
    reply(Done());
}

void Pane::discard()
{
    setUnsavedEdits(false);
}

void Pane::setUnsavedEdits(bool unsaved)
{
    if (std::exchange(m_unsaved, unsaved) != unsaved) {
        emit unsavedEditsChanged();
    }
}

void Pane::setBranches(const std::vector<Branch>& branches)
{
    if (std::exchange(m_branches, branches) != branches) {
        emit branchesChanged(m_branches);
    }
}

} // namespace busbar::ui
