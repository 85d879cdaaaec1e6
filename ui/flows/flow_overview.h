#pragma once

#include "model/flow.h"

#include <QWidget>

class QTableWidget;

namespace busbar::ui {

/// Every flow at a glance, and the templates to start another from.
class FlowOverview : public QWidget {
    Q_OBJECT

public:
    explicit FlowOverview(QWidget* parent = nullptr);

    void showFlows(const std::vector<FlowInfo>& flows);
    void focusTemplates();

signals:
    void flowChosen(const QString& name);
    void templateChosen(const busbar::Flow& flow);

private:
    QLayout* makeTemplates();

    QTableWidget* m_table;
    QWidget* m_firstTemplate = nullptr;
};

} // namespace busbar::ui
