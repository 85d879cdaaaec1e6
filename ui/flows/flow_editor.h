#pragma once

#include "ui/flows/step_form.h"

class QAbstractButton;
class QComboBox;
class QListWidget;
class QVBoxLayout;

namespace busbar::ui {

/// A flow's trigger and steps as a list, beside the form of the chosen one.
class FlowEditor : public QWidget {
    Q_OBJECT

public:
    explicit FlowEditor(const Catalog& catalog, QWidget* parent = nullptr);

    void load(const Flow& flow);
    bool holds(const Flow& flow) const; ///< Whether that is what was last loaded, but for its name and state.
    bool isEdited() const { return m_drafts != m_loaded; }

    /// `flow` with the edited trigger and steps. Throws Error for a field that is wrong, and goes to it.
    Flow edited(Flow flow);

    /// Goes to the first field that is wrong or missing, and says which step has it.
    std::optional<std::size_t> goToProblem();

signals:
    void changed();

private:
    QWidget* makeStepList();
    QWidget* makeFormArea();
    Flow applied(Flow flow) const;
    void restructure(int chosenRow);
    void showSteps();
    void showForm();
    void addStep(StepKind kind);
    void moveStep(int distance);

    const Catalog& m_catalog;
    std::vector<StepDraft> m_drafts; ///< The trigger first.
    std::vector<StepDraft> m_loaded;
    QListWidget* m_list;
    QAbstractButton* m_add = nullptr;
    QAbstractButton* m_up;
    QAbstractButton* m_down;
    QAbstractButton* m_remove;
    QLabel* m_title;
    QComboBox* m_triggerKind;
    QLabel* m_help;
    QLabel* m_hosts;
    QVBoxLayout* m_formSlot;
    StepForm* m_form = nullptr;
};

} // namespace busbar::ui
