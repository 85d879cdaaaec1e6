#pragma once

#include "ui/topology/plan_dialog.h"

class QComboBox;

namespace busbar::ui {

/// The plan for a file, with the choice of its namespace and parameters. Files are read on another thread.
class ImportDialog : public PlanDialog {
    Q_OBJECT

public:
    /// One topology file, and any parameter files for it, in any order.
    ImportDialog(QStringList paths, client::Namespace& target, QWidget* parent);

    QString fileName() const { return m_fileName; }

private:
    struct Reading;

    void read();
    void describe(const Reading& reading);

    QStringList m_paths;
    QStringList m_chosenParameters;
    QString m_fileName;
    int m_readings = 0;
    QComboBox* m_namespaces;
    QPushButton* m_parameters;
};

} // namespace busbar::ui
