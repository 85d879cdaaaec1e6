#pragma once

#include "rules/finding.h"
#include "rules/vocabulary.h"
#include "ui/widgets/code_editor.h"

class QCompleter;
class QStringListModel;

namespace busbar::ui {

/// The text of a filter or an action: highlighted, completed, underlined where findings point, and as tall as it needs.
class RuleText : public CodeEditor {
    Q_OBJECT

public:
    RuleText(rules::Language language, const rules::Vocabulary& vocabulary, QWidget* parent = nullptr);

    /// Scintilla's numbers for the underlines of errors and warnings.
    enum Indicator { ErrorIndicator = INDIC_CONTAINER, WarningIndicator };

    /// Unlike setText(), the user can undo it, and the cursor keeps its distance from the end.
    void replaceText(const QString& text);
    void forgetHistory();

    /// Takes those of the findings that are about this language's part of the rule.
    void underline(const std::vector<rules::Finding>& findings);
    void select(rules::Range range);

    void setMinimumLines(int count);
    bool isCompleting() const;

protected:
    void applyTheme() override;
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void highlight();
    void fitHeight();
    void offerCompletions(bool asked);
    void complete(const QString& choice);
    qsizetype offsetAt(long position) const;

    rules::Language m_language;
    const rules::Vocabulary& m_vocabulary;
    QStringListModel* m_choices;

    /// Scintilla's own list makes a new window for each key, and crashes if the cursor is off the screen.
    QCompleter* m_completer;

    std::vector<rules::Finding> m_underlined;
    int m_minimumLines = 1;
};

} // namespace busbar::ui
