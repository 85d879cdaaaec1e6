#pragma once

#include <QMenu>

class QTableView;

namespace busbar::ui {

class MessageModel;

/// Arranges a message table's columns: it hides those with nothing to say, and adds the properties that the user chose
/// for each entity. As a menu, it offers that choice.
class ColumnMenu : public QMenu {
    Q_OBJECT

public:
    ColumnMenu(QTableView& table, MessageModel& model);

    void setShown(const QString& property, bool shown);

private:
    void list();
    void offer(QMenu& menu, const QString& property);
    void askForName();
    void showProperties(const QStringList& names);
    void hideUnused();
    QString settingsKey() const;

    QTableView& m_table;
    MessageModel& m_model;
    QMenu* m_system;
};

} // namespace busbar::ui
