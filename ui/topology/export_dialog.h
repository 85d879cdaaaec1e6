#pragma once

#include "client/topology/deployment.h"
#include "topology/export.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace busbar::ui {

class Banner;
class CaveatList;

/// A namespace in each format, with what that cannot carry, to copy or save. It deletes itself when it closes.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(client::Namespace& source, QWidget* parent);

signals:
    void saved(const QString& path);

private:
    topology::Format format() const;
    void write();
    void showExport();
    void enableButtons();
    void save(const QString& path);

    std::shared_ptr<const client::Snapshot> m_snapshot;
    std::optional<topology::Export> m_export; ///< In the chosen format.

    QComboBox* m_format;
    QLabel* m_purpose;
    Banner* m_banner;
    QPlainTextEdit* m_text;
    CaveatList* m_caveats;
    QCheckBox* m_partial;
    QPushButton* m_copy = nullptr;
    QPushButton* m_save = nullptr;
};

} // namespace busbar::ui
