#pragma once

#include "client/azure/remote.h"
#include "ui/widgets/form_dialog.h"

class QCheckBox;
class QFormLayout;
class QLineEdit;
class QRadioButton;

namespace busbar::ui {

class Banner;

/// Asks where a remote namespace is, and closes once that namespace has answered.
class RemoteDialog : public FormDialog {
    Q_OBJECT

public:
    RemoteDialog(QStringList takenNames, QWidget* parent);

    void accept() override;

signals:
    void reached(const QString& name, const busbar::client::RemoteTarget& target, bool kept);

private:
    void showFields();
    client::RemoteTarget target() const; ///< Throws Error.

    QStringList m_takenNames;
    Banner* m_banner;
    QFormLayout* m_form;
    QRadioButton* m_byLogin;
    QLineEdit* m_secret;
    QLineEdit* m_host;
    QLineEdit* m_tenant;
    QLineEdit* m_name;
    QLineEdit* m_caFile;
    QCheckBox* m_keep;
    std::unique_ptr<client::RemoteNamespace> m_trial;
};

} // namespace busbar::ui
