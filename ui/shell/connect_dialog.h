#pragma once

#include "client/namespace.h"

#include <QDialog>

class QFormLayout;

namespace busbar::ui {

class Banner;

/// What a program needs to connect: connection strings, and the certificate with how each language trusts it.
/// Secret keys are copied but never shown. Deletes itself when it closes.
class ConnectDialog : public QDialog {
    Q_OBJECT

public:
    ConnectDialog(client::Namespace& broker, const QString& connectionString, QWidget* parent);

private:
    void addSection(const QString& title, const QString& sentence);
    void addField(const QString& name, const QString& label, const QString& text, const QString& secret = {});
    void showKeys(const client::Keys& keys);
    void showTrust(const QString& certificatePath);

    Banner* m_banner;
    QFormLayout* m_form;
};

} // namespace busbar::ui
