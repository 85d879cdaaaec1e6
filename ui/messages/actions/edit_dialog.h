#pragma once

#include "ui/messages/actions/action_text.h"
#include "ui/messages/actions/resubmit_dialog.h"

namespace busbar::ui {

class MessageForm;
class WorkStrip;

/// Edits one dead letter and resubmits it. It stays open, with the edits, until the broker has taken the message.
class EditDialog : public ResubmitDialog {
    Q_OBJECT

public:
    EditDialog(client::Namespace& broker, const Catalog& catalog, const Address& source,
               const ReceivedMessage& original, QWidget* parent);

    void accept() override;
    void reject() override;

signals:
    void resubmitted(const busbar::ui::Outcome& outcome);

protected:
    ActionRequest change() const override;

private:
    qint64 m_sequenceNumber;
    MessageForm* m_form;
    WorkStrip* m_work;
};

} // namespace busbar::ui
