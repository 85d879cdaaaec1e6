#pragma once

#include "ui/entities/connection.h"
#include "ui/entities/pane.h"

class QLabel;
class QListWidget;

namespace busbar::ui {

struct Actions;
class CopyField;

/// The namespace as a whole: how to connect, and then either the first steps or its totals and what needs attention.
class OverviewPage : public QWidget {
    Q_OBJECT

public:
    OverviewPage(const Connection& connection, const Actions& actions, QWidget* parent = nullptr);

    void setConnectionString(const QString& connectionString);

signals:
    void goToRequested(const busbar::ui::Destination& destination);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeFirstSteps(const Actions& actions);
    QWidget* makeSummary();
    void refresh();
    void showTotals();
    void showTrouble();

    const Catalog& m_catalog;
    CopyField* m_connection = nullptr; ///< Only for the local broker.
    QWidget* m_firstSteps = nullptr;
    QWidget* m_summary = nullptr;
    std::vector<QLabel*> m_totals;
    QLabel* m_loading;
    QLabel* m_allWell;
    QListWidget* m_trouble;
    std::vector<Destination> m_destinations; ///< One for each row of m_trouble.
};

} // namespace busbar::ui
