#pragma once

#include "ui/entities/connection.h"

#include <QWidget>

class QLabel;

namespace busbar::ui {

struct Actions;

/// Stands above every page of a remote namespace: blue while it is read-only, red once it is unlocked.
class RemoteBar : public QWidget {
    Q_OBJECT

public:
    RemoteBar(const Connection& connection, const Actions& actions, QWidget* parent = nullptr);

private:
    void showLock();

    const Connection& m_connection;
    QLabel* m_icon;
    QLabel* m_state;
};

} // namespace busbar::ui
