#pragma once

#include <QAction>

namespace busbar::ui {

/// The window's commands. The window shows them; the Commands of the namespace in front enable and carry out most.
struct Actions {
    explicit Actions(QWidget* window);

    QAction* newQueue;
    QAction* newTopic;
    QAction* newSubscription;
    QAction* newFlow;
    QAction* deleteEntity;
    QAction* send;
    QAction* importTopology;
    QAction* exportTopology;
    QAction* loadSample;
    QAction* sendSample;
    QAction* showConnect;
    QAction* goTo;
    QAction* save;

    QAction* trace;
    QAction* advanceClock;
    QAction* pauseClock;
    QAction* injectFault;
    QAction* reset;

    QAction* addRemote;
    QAction* unlock;
    QAction* lock;
    QAction* copyToLocal;
    QAction* compare;
    QAction* removeRemote;
};

} // namespace busbar::ui
