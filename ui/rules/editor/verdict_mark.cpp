#include "ui/rules/editor/verdict_mark.h"

#include "ui/widgets/helpers.h"
#include "ui/widgets/note_list.h"

#include <QPainter>

namespace busbar::ui {

VerdictMark::VerdictMark(QWidget* parent) : QWidget(parent)
{
    named(this, "rowVerdict", tr("Verdict on the test message"));
    setFixedSize(16, 16);
}

void VerdictMark::setExplanation(const std::optional<rules::RuleExplanation>& explanation)
{
    QString text;
    m_verdict.reset();
    if (explanation) {
        m_verdict = explanation->verdict;
        QStringList lines{tr("For the test message: %1").arg(rules::verdictName(*m_verdict))};
        std::ranges::transform(explanation->clauses, std::back_inserter(lines), &rules::Clause::reason);
        lines.removeAll(QString());
        text = lines.join('\n');
    }
    if (text != accessibleDescription()) {
        setAccessibleDescription(text);
        setToolTip(plainToolTip(text));
        update();
    }
}

void VerdictMark::paintEvent(QPaintEvent*)
{
    if (m_verdict) {
        QPainter painter(this);
        markOf(*m_verdict).icon().paint(&painter, rect());
    }
}

} // namespace busbar::ui
