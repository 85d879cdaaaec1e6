#pragma once

#include "model/flow_fields.h"

#include <QWidget>

class QFormLayout;
class QLabel;

namespace busbar::ui {

class Catalog;

/// A step while it is edited.
struct StepDraft {
    FlowStep step;
    std::map<QString, QString> unreadable; ///< Text that its field could not take, by the field's key.

    QString text(const FlowField& field) const;
    void setText(const FlowField& field, const QString& text);

    QString problem(const FlowField& field) const; ///< Empty if there is none.
    QString problem() const;                       ///< The first, with its field's label.

    bool operator==(const StepDraft&) const = default;
};

/// The fields of one step, each with its help or what is wrong with it.
class StepForm : public QWidget {
    Q_OBJECT

public:
    StepForm(StepDraft draft, const Catalog& catalog, QWidget* parent = nullptr);

    const StepDraft& draft() const { return m_draft; }
    void focusProblem();

signals:
    void edited();

private:
    struct Row {
        const FlowField* field;
        QWidget* editor;
        QLabel* note;
    };

    void addRow(QFormLayout& form, const FlowField& field, const Catalog& catalog);
    QWidget* makeEditor(const FlowField& field, const Catalog& catalog);
    void showNotes() const;

    StepDraft m_draft;
    std::vector<Row> m_rows;
};

} // namespace busbar::ui
