#pragma once

#include "ui/entities/catalog.h"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QPushButton;

namespace busbar::ui {

class Banner;
class BodyEditor;
class MessageFieldsEditor;
class PropertyTable;

/// Composes a message and sends it. The draft stays when it closes, for the next message.
class SendDialog : public QDialog {
    Q_OBJECT

public:
    SendDialog(client::Namespace& broker, const Catalog& catalog, QWidget* parent = nullptr);

    /// Opens it for a queue or topic; for a subscription, that is its topic.
    void compose(const Address& target);

signals:
    void sent(const busbar::Address& target);

private:
    QLayout* makeFields();
    void adaptToTarget();
    Message message() const; ///< Throws Error.
    void send();

    client::Namespace& m_broker;
    const Catalog& m_catalog;
    Banner* m_banner;
    QComboBox* m_target;
    BodyEditor* m_body;
    MessageFieldsEditor* m_fields;
    QLineEdit* m_timeToLive;
    QLineEdit* m_schedule;
    PropertyTable* m_properties;
    QPushButton* m_send;
    bool m_sending = false; ///< Disabling the button instead would hand the focus, and Enter, to Close.
};

} // namespace busbar::ui
