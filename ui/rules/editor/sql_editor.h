#pragma once

#include "rules/finding.h"
#include "rules/vocabulary.h"

#include <QWidget>

namespace busbar::ui {

class BuilderGroup;
class ParameterForm;
class RuleText;
class Workbench;

/// A SQL filter or action as text, as the builder's rows and as parameters, all kept in step. The text is the truth,
/// and is rewritten only when the user edits a row.
class SqlEditor : public QWidget {
    Q_OBJECT

public:
    SqlEditor(rules::Language language, const rules::Vocabulary& vocabulary, QWidget* parent = nullptr);

    void setExpression(const SqlExpression& expression);
    SqlExpression expression() const;

    /// What a row or a parameter lacks; empty if nothing.
    QString problem() const;

    /// Marks each row of a filter with its verdict on the test message.
    void showVerdicts(const Workbench& workbench);

    void setBuilderShown(bool shown);
    void startTyping();
    RuleText& text() const { return *m_text; }

signals:
    void edited(); ///< Not for setExpression().

private:
    void takeText();
    void takeRows();
    void showRows();
    void listParameters();

    rules::Language m_language;
    RuleText* m_text;
    BuilderGroup* m_builder;
    ParameterForm* m_parameters;
    bool m_writing = false;
    bool m_rowsWroteText = false;
};

} // namespace busbar::ui
