#pragma once

#include "model/trace.h"
#include "ui/entities/destination.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QToolButton;

namespace busbar::ui {

class NoteList;

/// One message: how its copies ended, and its timeline with each rule's verdict.
class JourneyView : public QWidget {
    Q_OBJECT

public:
    explicit JourneyView(QWidget* parent = nullptr);

    void setJourney(const Journey& journey); ///< Keeps the user's place if it is the same one.

signals:
    void goToRequested(const busbar::ui::Destination& destination);

    /// To see clause by clause what today's rules make of the message.
    void trialRequested(const busbar::ui::Destination& rules, const busbar::Message& message);

private:
    void showFate();
    void showTimeline();
    std::optional<Destination> chosenDestination() const;
    void openChosen();

    Journey m_journey;
    std::vector<std::optional<Destination>> m_destinations; ///< One for each line of the timeline.
    QLabel* m_name;
    QLabel* m_properties;
    QLabel* m_fateIcon;
    QLabel* m_fate;
    QLineEdit* m_filter;
    QToolButton* m_open;
    NoteList* m_timeline;
};

} // namespace busbar::ui
