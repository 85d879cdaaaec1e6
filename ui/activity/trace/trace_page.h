#pragma once

#include "model/trace.h"
#include "ui/entities/pane.h"

class QLabel;
class QSplitter;
class QStackedWidget;

namespace busbar::ui {

class EmptyState;
class EventsView;
class JourneyView;
class Poller;
class RelatedTree;
class SearchField;

/// Finds what became of a message, and of those related to it, and follows them while it is shown.
class TracePage : public Pane {
    Q_OBJECT

public:
    TracePage(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

    void reveal(const QString& item) override; ///< Searches for that id; an empty one keeps the last search.

signals:
    void trialRequested(const busbar::ui::Destination& rules, const busbar::Message& message);

private:
    QLayout* makeHeader();
    void startSearch();
    void search();
    void showResult(const Result<TraceResult>& result);
    void readChosenJourney();

    QString m_sought;
    SearchField* m_search;
    QLabel* m_count;
    QStackedWidget* m_stack;
    EventsView* m_problems;
    EmptyState* m_nothing;
    QSplitter* m_found;
    RelatedTree* m_related;
    JourneyView* m_journey;
    Poller* m_poller;
};

} // namespace busbar::ui
