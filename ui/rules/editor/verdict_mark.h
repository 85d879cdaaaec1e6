#pragma once

#include "rules/explain.h"

#include <QWidget>

namespace busbar::ui {

/// What a filter's text makes of the test message. Empty if the text is no filter, or there is no message.
using Judge = std::function<std::optional<rules::RuleExplanation>(const QString& filter)>;

/// A condition's verdict as an icon, with the reason in its tooltip. It keeps its place while there is none.
class VerdictMark : public QWidget {
    Q_OBJECT

public:
    explicit VerdictMark(QWidget* parent = nullptr);

    void setExplanation(const std::optional<rules::RuleExplanation>& explanation);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<rules::Verdict> m_verdict;
};

} // namespace busbar::ui
