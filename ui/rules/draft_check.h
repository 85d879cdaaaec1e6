#pragma once

#include "rules/finding.h"
#include "ui/rules/review.h"

namespace busbar::ui {

/// What there is to say about a draft of one subscription's rules: the linter's findings at once, and a review from
/// another thread after a pause.
class DraftCheck : public QObject {
    Q_OBJECT

public:
    /// `draft` is the whole topic with the draft in it, and must outlive this.
    DraftCheck(const Workbench& workbench, const rules::TopicRules& draft, QObject* parent = nullptr);

    /// Call it after each change. `unfinished` is what the editor's forms lack for the rule named `edited`, if
    /// anything.
    void start(std::size_t subscription, const QString& edited, const QString& unfinished);

    void takeTraffic(); ///< Checks the same draft against the workbench's new traffic.

    std::vector<rules::Finding> findings() const;

    /// The first reason why the draft cannot be saved.
    std::optional<rules::Finding> refusal() const;

signals:
    void findingsChanged();
    void reviewed(const busbar::ui::Review& review);
    void reviewSkipped(); ///< Because of a refusal.

private:
    void lint();
    void startReview();

    const Workbench& m_workbench;
    const rules::TopicRules& m_draft;
    std::size_t m_subscription = 0;
    QString m_edited;
    QString m_unfinished;
    std::vector<rules::Finding> m_linted;
    std::vector<rules::Finding> m_reviewed;
    QTimer m_pause;
    LatestJob m_reviewing;
};

} // namespace busbar::ui
