#include "ui/shell/remotes/remote_dialog.h"

#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>

namespace busbar::ui {

RemoteDialog::RemoteDialog(QStringList takenNames, QWidget* parent)
    : FormDialog(tr("Add a remote namespace"), tr("Connect"), parent), m_takenNames(std::move(takenNames)),
      m_banner(new Banner), m_form(new QFormLayout),
      m_byLogin(named(new QRadioButton(tr("My az &login")), "byLogin", {})), m_secret(new QLineEdit),
      m_host(new QLineEdit), m_tenant(new QLineEdit), m_name(new QLineEdit), m_caFile(new QLineEdit),
      m_keep(named(new QCheckBox, "keepRemote", {}))
{
    auto* byString = new QRadioButton(tr("A &connection string"));
    byString->setChecked(true);
    auto* ways = new QHBoxLayout;
    ways->addWidget(byString);
    ways->addWidget(m_byLogin, 1);
    m_form->addRow(tr("Sign in with"), ways);
    for (const auto& [field, name, label, hint] : {
             std::tuple{m_secret, "remoteString", tr("Connection &string"),
                        QString("Endpoint=sb://…;SharedAccessKeyName=…;SharedAccessKey=…")},
             {m_host, "remoteHost", tr("Name&space"), QString("contoso.servicebus.windows.net")},
             {m_tenant, "remoteTenant", tr("T&enant"), tr("The login's default")},
             {m_name, "remoteName", tr("&Name in the tree"), tr("Its host name")},
             {m_caFile, "remoteCaFile", tr("&Trusted certificate"),
              tr("The system's; for another Busbar, its PEM file")},
         }) {
        field->setPlaceholderText(hint);
        m_form->addRow(label, named(field, name, QString(label).remove('&')));
    }
    m_form->addRow(QString(), m_keep);
    m_form->setContentsMargins(0, 4, 0, 4);
    m_secret->setEchoMode(QLineEdit::Password);
    m_keep->setChecked(true);
    m_banner->setObjectName("remoteBanner");

    QAction* browse = m_caFile->addAction(icon("ellipsis"), QLineEdit::TrailingPosition);
    browse->setText(tr("Choose a file"));
    connect(browse, &QAction::triggered, this, [this] {
        chooseFileToOpen(this, tr("Trusted certificate"), tr("Certificates (*.pem *.crt);;All files (*)"),
                         [this](const QString& path) { m_caFile->setText(path); });
    });

    auto* fields = new QWidget;
    fields->setLayout(m_form);
    addSentence(tr("Azure, Microsoft's emulator or another Busbar. It is read-only until you unlock it."));
    addContent(fields);
    addContent(m_banner);
    fields->setMinimumWidth(fontMetrics().averageCharWidth() * 96);
    connect(m_byLogin, &QRadioButton::toggled, this, &RemoteDialog::showFields);
    showFields();
    m_secret->setFocus();
}

void RemoteDialog::showFields()
{
    const bool byLogin = m_byLogin->isChecked();
    m_form->setRowVisible(m_secret, !byLogin);
    m_form->setRowVisible(m_host, byLogin);
    m_form->setRowVisible(m_tenant, byLogin);
    m_keep->setText(byLogin ? tr("&Remember it") : tr("&Remember it, in the system keychain"));
}

client::RemoteTarget RemoteDialog::target() const
{
    const bool byLogin = m_byLogin->isChecked();
    const QString text = (byLogin ? m_host : m_secret)->text().trimmed();
    if (text.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument,
                    byLogin ? tr("Give the namespace's host name.") : tr("Paste a connection string."));
    }
    client::RemoteTarget target = client::RemoteTarget::parse(text, m_caFile->text().trimmed());
    if (const QString tenant = m_tenant->text().trimmed(); byLogin && !tenant.isEmpty()) {
        target.tenant = tenant;
        return client::RemoteTarget::parse(target.toString(), target.caFile); // Checks the tenant too.
    }
    return target;
}

void RemoteDialog::accept()
{
    try {
        const client::RemoteTarget wanted = target();
        const QString hostName = wanted.isAzure() ? wanted.connection.host.section('.', 0, 0) : wanted.name();
        const QString name = m_name->text().trimmed().isEmpty() ? hostName : m_name->text().simplified();
        if (m_takenNames.contains(name, Qt::CaseInsensitive)) {
            throw Error(ErrorKind::InvalidArgument, tr("The tree already has %1. Choose another name.").arg(name));
        }
        m_trial = client::connectRemote(wanted);
        m_banner->showMessage(State::Info, tr("Connecting to %1…").arg(wanted.name()));
        acceptButton().setEnabled(false);
        m_trial->info({this, [this, name, wanted](const Result<client::NamespaceInfo>& result) {
                           acceptButton().setEnabled(true);
                           if (!result.ok()) {
                               m_banner->showError(result.error());
                           } else if (isVisible()) {
                               FormDialog::accept();
                               emit reached(name, wanted, m_keep->isChecked());
                           }
                       }});
    } catch (const Error& error) {
        m_banner->showError(error);
    }
}

} // namespace busbar::ui
