#pragma once

#include "rules/finding.h"
#include "ui/theme/theme.h"

#include <QScrollArea>

class QLabel;
class QVBoxLayout;

namespace busbar::ui {

class Workbench;

/// A finding as the user sees it: a sentence, and buttons for what can be done about it.
struct Advice {
    struct Offer {
        QString iconName;
        QString label;
        std::function<void()> action;
    };

    State state = State::Warning;
    QString text;
    std::vector<Offer> offers;
};

/// `place` goes before the message. The offers are the fixes if there is an `applyFix`, and the example if there is
/// one.
Advice adviceFor(const rules::Finding& finding, const QString& place, Workbench& workbench,
                 const std::function<void(const rules::Finding&, const rules::Fix&)>& applyFix);

/// Both lists, without the linter's note on a negation where the analysis has found the gap that it leaves.
std::vector<rules::Finding> combined(std::vector<rules::Finding> linted, const std::vector<rules::Finding>& analysed);

/// Errors, warnings and information with their one-click fixes. Its size hint is the height they need.
class FindingList : public QScrollArea {
    Q_OBJECT

public:
    explicit FindingList(QWidget* parent = nullptr);

    /// Keeps the widgets that it can, so it is quick enough for every keystroke.
    void setAdvice(std::vector<Advice> advice);
    const std::vector<Advice>& advice() const { return m_advice; }

    /// As if the user pressed the first finding's first button.
    void takeFirstOffer();

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Line;

    std::vector<Advice> m_advice;
    std::vector<Line*> m_lines;
    QVBoxLayout* m_layout;
    QLabel* m_more;
};

} // namespace busbar::ui
