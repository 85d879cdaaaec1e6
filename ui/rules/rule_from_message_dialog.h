#pragma once

#include "model/rule.h"
#include "ui/widgets/form_dialog.h"

class QCheckBox;
class QLabel;
class QListWidget;

namespace busbar::ui {

/// The user ticks a message's properties, and gets the filter that asks for them.
class RuleFromMessageDialog : public FormDialog {
    Q_OBJECT

public:
    RuleFromMessageDialog(Message message, QWidget* parent);

    Filter filter() const;

private:
    Message ticked() const;
    void preview();

    Message m_message;
    std::vector<const TextField*> m_fields; ///< Those listed, after the properties.
    QListWidget* m_list;
    QCheckBox* m_correlation;
    QLabel* m_preview;
};

} // namespace busbar::ui
