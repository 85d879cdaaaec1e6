#pragma once

#include "client/topology/deployment.h"
#include "ui/topology/plan_model.h"

#include <QDialog>

class QCheckBox;
class QHBoxLayout;
class QLabel;
class QPushButton;

namespace busbar::ui {

class Banner;
class CaveatList;

/// Shows what it takes to make a namespace match a source, and does it when asked. Show it with open(); it deletes
/// itself when it closes. The namespace must outlive it.
class PlanDialog : public QDialog {
    Q_OBJECT

public:
    using Source = std::shared_ptr<const topology::Import>;

    /// `verb` labels the button that applies.
    PlanDialog(const QString& title, const QString& verb, client::Namespace& target, QWidget* parent);

    void setHeading(const QString& heading, const QString& detail);
    void setSourceName(const QString& name) { m_sourceName = name; } ///< For sentences: `not in NAME`.
    void addControl(QWidget* control);                               ///< Beside the heading.

    /// Empties the plan, and returns where the next source must arrive. Only the newest of these counts.
    Reply<Source> awaitSource(const QString& doing);
    void takeSourceFrom(client::Namespace& source);

    void reject() override; ///< Not while it applies, since the outcome would go unreported.

signals:
    /// `summary` reads `2 created, 1 updated, 4 unchanged`.
    void applied(const QString& summary, const QStringList& warnings);

private:
    struct Preview;

    void clear(const QString& status);
    void fail(const Error& error);
    void refresh();
    void showPreview();
    void enableApply();
    void apply();

    client::Namespace& m_target;
    QString m_verb;
    QString m_sourceName;
    Source m_source;
    std::shared_ptr<const Preview> m_preview;
    int m_requests = 0;
    bool m_isApplying = false;

    QLabel* m_heading;
    QLabel* m_detail;
    QHBoxLayout* m_top;
    Banner* m_banner;
    PlanModel* m_model;
    CaveatList* m_caveats;
    QCheckBox* m_prune;
    QCheckBox* m_enableFlows;
    QCheckBox* m_partial;
    QLabel* m_status;
    QPushButton* m_apply = nullptr;
};

} // namespace busbar::ui
