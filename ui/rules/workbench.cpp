#include "ui/rules/workbench.h"

namespace busbar::ui {

Workbench::Workbench(client::Namespace& broker, Catalog& catalog, QObject* parent)
    : QObject(parent), m_broker(broker), m_catalog(catalog)
{
}

} // namespace busbar::ui
