#pragma once

#include "ui/entities/catalog.h"

#include <QDialog>

class QPushButton;
class QSpinBox;

namespace busbar::ui {

class MessageForm;
class TargetBox;
class WorkStrip;
struct Outcome;

/// Composes a message and sends it, once or many times. The draft stays when it closes, for the next message.
class SendDialog : public QDialog {
    Q_OBJECT

public:
    SendDialog(client::Namespace& broker, const Catalog& catalog, QWidget* parent = nullptr);

    /// Opens it for a queue or topic; for a subscription, that is its topic.
    void compose(const Address& target);
    void compose(const Address& target, const Message& like);

signals:
    void sent(const busbar::Address& target);

private:
    QLayout* makeHeader();
    QLayout* makeFooter();
    void adaptToTarget();
    void send();
    void finish(const Outcome& outcome);

    client::Namespace& m_broker;
    const Catalog& m_catalog;
    WorkStrip* m_work;
    TargetBox* m_target;
    MessageForm* m_form;
    QSpinBox* m_repeat;
    QPushButton* m_send;
    Address m_sentTo;
};

} // namespace busbar::ui
