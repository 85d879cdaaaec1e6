#pragma once

#include "ui/rules/workbench.h"
#include "ui/widgets/form_dialog.h"

class QLineEdit;
class QSortFilterProxyModel;
class QTableView;

namespace busbar::ui {

/// Makes a saved test's message or one from the traffic the workbench's test message. It lists where `topic` would
/// send each, so a search for unmatchedWord() finds those that no rule takes.
class MessagePicker : public FormDialog {
    Q_OBJECT

public:
    MessagePicker(Workbench& workbench, const rules::TopicRules& topic, const QString& search, QWidget* parent);

    static QString unmatchedWord();

    void accept() override;

private:
    class Messages;

    void keepOneSelected();

    Workbench& m_workbench;
    Messages* m_messages;
    QSortFilterProxyModel* m_found;
    QLineEdit* m_search;
    QTableView* m_table;
    LatestJob m_describing;
};

} // namespace busbar::ui
