#pragma once

#include "ui/entities/page.h"
#include "ui/rules/workbench.h"

namespace busbar::ui {

class RoutingPage : public Page {
    Q_OBJECT

public:
    RoutingPage(client::Namespace& broker, Catalog& catalog, Workbench&, QWidget* parent = nullptr)
        : Page(broker, catalog, parent)
    {
    }

    void setTestMessage(const Message&) {}

protected:
    void load() override {}
};

} // namespace busbar::ui
