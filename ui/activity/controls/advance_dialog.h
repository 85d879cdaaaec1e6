#pragma once

#include "client/namespace.h"
#include "model/test_controls.h"
#include "ui/activity/row_table.h"
#include "ui/widgets/form_dialog.h"

class QLineEdit;

namespace busbar::ui {

class Banner;
class Poller;

/// Advances the broker's clock, but only by an amount whose effects it is showing.
class AdvanceDialog : public FormDialog {
    Q_OBJECT

public:
    AdvanceDialog(client::Namespace& broker, QWidget* parent);

    void accept() override;

signals:
    void advanced(busbar::Duration amount);

private:
    void takeAmount();
    void preview();

    client::Namespace& m_broker;
    QLineEdit* m_amount;
    RowTable<Expiries>* m_effects;
    Banner* m_banner;
    Poller* m_poller;
    bool m_advancing = false;
};

} // namespace busbar::ui
