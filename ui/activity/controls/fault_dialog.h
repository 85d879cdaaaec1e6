#pragma once

#include "client/diagnostics.h"
#include "ui/entities/catalog.h"
#include "ui/widgets/form_dialog.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace busbar::ui {

class Banner;

/// Injects a fault. It is accepted once the broker has taken it.
class FaultDialog : public FormDialog {
    Q_OBJECT

public:
    /// `entity` is offered first; empty for every entity.
    FaultDialog(client::Diagnostics& diagnostics, const Catalog& catalog, const Address& entity, QWidget* parent);

    void accept() override;

private:
    FaultKind kind() const;
    Fault fault() const; ///< Throws Error.
    void showKind();

    client::Diagnostics& m_diagnostics;
    QFormLayout* m_form;
    QLineEdit* m_entity;
    QComboBox* m_kind;
    QLabel* m_effect;
    QLineEdit* m_delay;
    std::map<FaultCall, QCheckBox*> m_calls;
    QSpinBox* m_share;
    QSpinBox* m_count;
    Banner* m_banner;
};

} // namespace busbar::ui
