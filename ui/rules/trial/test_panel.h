#pragma once

#include "ui/rules/trial/explanation_notes.h"
#include "ui/rules/workbench.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QToolButton;

namespace busbar::ui {

class MessageFieldsEditor;
class PropertyTable;

/// The workbench's test message, and what rules make of it.
class TestPanel : public QWidget {
    Q_OBJECT

public:
    /// `topic` is the page's own, saved or draft, and must outlive the panel.
    TestPanel(Workbench& workbench, const rules::TopicRules& topic, QWidget* parent = nullptr);

    /// Says where the message goes, and explains the listed rules clause by clause.
    void showOutcome(const rules::TopicExplanation& outcome, const std::vector<rules::RulePlace>& explained);

    void setPlaceholderText(const QString& text); ///< Shown while there is a message, but no rule is explained.
    void addTool(QToolButton* button);            ///< At the end of the heading.

    /// Offers the saved tests and the traffic that contain `search`.
    void pickMessage(const QString& search = {});

    void saveAsTest();

signals:
    void sourceChosen(busbar::rules::Language part, busbar::rules::Range range);

private:
    class Outcome;

    QWidget* makeHeader();
    QWidget* makeMessageForm();
    void showMessage();
    void takeEdit();

    Workbench& m_workbench;
    const rules::TopicRules& m_topic;
    QLabel* m_origin;
    QHBoxLayout* m_tools = nullptr;
    PropertyTable* m_properties;
    MessageFieldsEditor* m_fields;
    Outcome* m_outcome;
    NoteList* m_explanation;
    std::vector<ExplanationNotes::Source> m_sources;
    QString m_placeholder;
    QString m_problem; ///< Why the form is no message.
    bool m_editing = false;
};

} // namespace busbar::ui
