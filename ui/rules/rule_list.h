#pragma once

#include "rules/explain.h"
#include "rules/finding.h"
#include "ui/rules/draft.h"

#include <QWidget>

class QListWidget;

namespace busbar::ui {

/// A subscription's rules by name, each marked with its verdict on the test message, and the ways to add and delete.
class RuleList : public QWidget {
    Q_OBJECT

public:
    explicit RuleList(QWidget* parent = nullptr);

    /// A rule that Azure would refuse shows that in place of its verdict, and an unsaved one is in italics.
    void showRules(const Draft& draft, std::size_t current, const std::vector<rules::Verdict>& verdicts,
                   const std::vector<rules::Finding>& findings);

signals:
    void chosen(std::size_t rule); ///< Not for showRules().
    void addRequested();
    void addCorrelationRequested();
    void addFromMessageRequested();
    void addCatchAllRequested();
    void duplicateRequested();
    void renameRequested();
    void deleteRequested();

private:
    struct Shown {
        Rule rule;
        bool unsaved = false;
        bool operator==(const Shown&) const = default;
    };

    QListWidget* m_list;
    std::vector<Shown> m_shown; ///< So that a keystroke rewrites one row, however many there are.
    QList<QAction*> m_needRule;
    bool m_showing = false;
};

} // namespace busbar::ui
