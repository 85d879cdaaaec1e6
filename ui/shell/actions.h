#pragma once

#include <QAction>

namespace busbar::ui {

/// The window's commands. The window shows them; the workspace enables them and carries them out.
struct Actions {
    explicit Actions(QWidget* window);

    QAction* newQueue;
    QAction* newTopic;
    QAction* newSubscription;
    QAction* send;
    QAction* importTopology;
    QAction* exportTopology;
    QAction* loadSample;
    QAction* sendSample;
    QAction* showConnect;
    QAction* goTo;
    QAction* save;
};

} // namespace busbar::ui
