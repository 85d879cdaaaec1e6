#pragma once

#include "ui/rules/workbench.h"
#include "ui/widgets/form_dialog.h"

class QLineEdit;

namespace busbar::ui {

class Banner;

/// Stores the test message with the topic, as a test that expects what `topic` does with it now.
class SaveTestDialog : public FormDialog {
    Q_OBJECT

public:
    SaveTestDialog(Workbench& workbench, const rules::TopicRules& topic, QWidget* parent);

    /// Closes only once the broker has the test.
    void accept() override;

private:
    void takeName();

    Workbench& m_workbench;
    RuleTest m_test;
    Banner* m_banner;
    QLineEdit* m_name;
};

} // namespace busbar::ui
