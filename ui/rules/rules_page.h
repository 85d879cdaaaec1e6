#pragma once

#include "ui/entities/page.h"
#include "ui/rules/workbench.h"

namespace busbar::ui {

class RulesPage : public Page {
    Q_OBJECT

public:
    RulesPage(client::Namespace& broker, Catalog& catalog, Workbench&, QWidget* parent = nullptr)
        : Page(broker, catalog, parent)
    {
    }

    void setTestMessage(const Message&) {}
    void makeRuleFrom(const Message&) {}

protected:
    void load() override {}
};

} // namespace busbar::ui
