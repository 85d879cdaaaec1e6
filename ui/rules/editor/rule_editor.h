#pragma once

#include "model/rule.h"
#include "rules/finding.h"

#include <QWidget>

class QLineEdit;
class QTabBar;

namespace busbar::ui {

class MessageFieldsEditor;
class PropertyTable;
class SqlEditor;
class Workbench;

/// One rule: its name, its filter in the builder, as SQL or as a correlation form, and its action.
class RuleEditor : public QWidget {
    Q_OBJECT

public:
    explicit RuleEditor(const Workbench& workbench, QWidget* parent = nullptr);

    /// Shows another rule, and forgets the last one's undo history.
    void setRule(const Rule& rule);

    /// Shows a new state of the same rule; the user can undo the change to its text.
    void amendRule(const Rule& rule);

    /// While there is a problem(), a correlation filter is as it last was without one.
    Rule rule() const;

    /// What a row, a parameter or the correlation form lacks; empty if nothing.
    QString problem() const;

    /// Why rule() lacks something that the user typed; empty if it has it all.
    QString unreadInput() const;

    void underline(const std::vector<rules::Finding>& findings);
    void select(rules::Language part, rules::Range range);
    void startNaming();

signals:
    void edited(); ///< Not for setRule() or amendRule().

private:
    enum Mode { Builder, Sql, Correlation };

    QWidget* makeCorrelationForm();
    void showCorrelation(const CorrelationFilter& filter);
    void takeCorrelation();
    void takeMode();
    void arrange();
    void showVerdicts();

    const Workbench& m_workbench;
    QLineEdit* m_name;
    QTabBar* m_modes;
    SqlEditor* m_filter;
    MessageFieldsEditor* m_fields;
    PropertyTable* m_properties;
    QWidget* m_correlationForm;
    SqlEditor* m_action;
    CorrelationFilter m_correlation;
    QString m_correlationProblem;
    Mode m_mode = Builder;
    Mode m_sqlMode = Builder; ///< How the user likes to see SQL.
};

} // namespace busbar::ui
