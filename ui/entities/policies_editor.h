#pragma once

#include "model/entity.h"

#include <QWidget>

class QVBoxLayout;

namespace busbar::ui {

/// The access policies of a queue or topic: a row each, with a name and its rights. It never shows a key.
class PoliciesEditor : public QWidget {
    Q_OBJECT

public:
    explicit PoliciesEditor(QWidget* parent = nullptr);

    void setPolicies(const std::vector<AccessPolicy>& policies);

    /// Keys are empty, which tells the broker to keep them, unless the user asked for new ones.
    std::vector<AccessPolicy> policies() const;
    bool isEdited() const { return policies() != m_saved; }

signals:
    void edited();
    void copyRequested(const QString& policyName);

private:
    class Row;
    Row* addRow(const AccessPolicy& policy, bool saved);

    std::vector<AccessPolicy> m_saved;
    QVBoxLayout* m_layout;
    std::vector<Row*> m_rows;
};

} // namespace busbar::ui
