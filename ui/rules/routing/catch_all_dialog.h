#pragma once

#include "rules/catch_all.h"
#include "ui/entities/catalog.h"
#include "ui/widgets/form_dialog.h"

class QComboBox;
class QLabel;

namespace busbar::ui {

class Banner;
class RuleText;
class Workbench;

/// Generates the rule that takes what no other subscription does, and gives it to a new or an existing subscription.
class CatchAllDialog : public FormDialog {
    Q_OBJECT

public:
    CatchAllDialog(client::Namespace& broker, Catalog& catalog, const Workbench& workbench, QWidget* parent);

    /// Closes only once the broker has the rule.
    void accept() override;

private:
    Address subscription() const;
    void generate();

    client::Namespace& m_broker;
    Catalog& m_catalog;
    rules::TopicRules m_topic;
    rules::CatchAll m_generated;
    Banner* m_banner;
    QComboBox* m_name;
    RuleText* m_filter;
    QLabel* m_effect;
};

} // namespace busbar::ui
