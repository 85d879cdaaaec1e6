#pragma once

#include "rules/vocabulary.h"
#include "ui/messages/actions/resubmit_dialog.h"

class QComboBox;
class QStandardItemModel;

namespace busbar::ui {

class RuleText;

/// Resubmits many dead letters, changed by a SQL action if there is one, after showing what becomes of them.
class RepairDialog : public ResubmitDialog {
    Q_OBJECT

public:
    struct Choice {
        QString name; ///< `The 3 selected`
        MessageSelection selection;
    };

    /// The first choice is the default. The samples supply names for completion.
    RepairDialog(client::Namespace& broker, const Catalog& catalog, const Address& source, std::vector<Choice> choices,
                 const std::vector<TrafficRecord>& samples, QWidget* parent);

signals:
    void confirmed(const busbar::ActionRequest& request);

protected:
    ActionRequest change() const override;
    void showPreviews(const std::vector<ActionPreview>& previews) override;

private:
    QWidget* makePreviewTable();

    std::vector<Choice> m_choices;
    rules::Vocabulary m_vocabulary;
    QComboBox* m_choice;
    RuleText* m_action;
    QStandardItemModel* m_previews;
};

} // namespace busbar::ui
