#pragma once

#include "ui/rules/review.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace busbar::ui {

class NoteList;

/// What a draft would have changed for the topic's recent traffic: a summary, which opens into the messages.
/// Choosing one makes it the test message.
class ReplayView : public QWidget {
    Q_OBJECT

public:
    /// `trailing` ends the summary's line.
    ReplayView(Workbench& workbench, QLayout* trailing, QWidget* parent = nullptr);

    void showReview(const Review& review);
    void showNote(const QString& text); ///< In place of a replay.

    /// Dims the summary until the next review.
    void setStale();

private:
    void showChanges();

    Workbench& m_workbench;
    Traffic m_traffic;
    std::vector<rules::ReplayChange> m_changes;
    QLabel* m_summary;
    QToolButton* m_toggle;
    NoteList* m_list;
};

} // namespace busbar::ui
