#include "ui/shell/connect_dialog.h"

#include "ui/widgets/banner.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>

namespace busbar::ui {

ConnectDialog::ConnectDialog(client::Namespace& broker, const QString& connectionString, QWidget* parent)
    : QDialog(parent), m_banner(new Banner), m_form(new QFormLayout)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Connect a program"));
    resize(900, 560);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->setContentsMargins(16, 10, 16, 10);
    m_form->setContentsMargins(16, 4, 16, 0);
    m_form->setHorizontalSpacing(14);
    m_form->setVerticalSpacing(6);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_banner);
    layout->addLayout(m_form);
    layout->addStretch();
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    addSection(tr("From this machine"),
               tr("For any Azure Service Bus SDK. It holds the emulator's public key, which is no secret."));
    addField("publicString", tr("Connection string"), connectionString);

    if (const QString reason = broker.whyNot(client::Capability::AccessKeys); !reason.isEmpty()) {
        m_banner->showMessage(State::Info, reason);
        return;
    }
    broker.keys({this, [this](const Result<client::Keys>& result) {
                     if (result.ok()) {
                         showKeys(result.value());
                     } else {
                         m_banner->showError(result.error());
                     }
                 }});
}

void ConnectDialog::addSection(const QString& title, const QString& sentence)
{
    QLabel* heading = headingLabel(title, 1.1);
    heading->setContentsMargins(0, 12, 0, 0);
    m_form->addRow(heading);
    m_form->addRow(plainLabel(sentence, State::Muted));
}

void ConnectDialog::addField(const QString& name, const QString& label, const QString& text, const QString& secret)
{
    auto* field = new CopyField(label, 2);
    field->setObjectName(name);
    field->setText(text, secret);
    m_form->addRow(label, field);
}

void ConnectDialog::showKeys(const client::Keys& keys)
{
    addSection(tr("With a secret key"),
               tr("The keys of %1 allow everything. Copy takes the whole string.").arg(keys.policy));
    addField("primaryString", tr("Primary"), keys.primaryConnectionString, keys.primaryKey);
    addField("secondaryString", tr("Secondary"), keys.secondaryConnectionString, keys.secondaryKey);

    addSection(tr("Over TLS"),
               tr("For older SDKs and the Python, Java and Go administration clients, which insist on it."));
    addField("tlsString", tr("Connection string"), keys.tlsConnectionString, keys.primaryKey);
    if (keys.certificatePath.isEmpty()) {
        addField("certificate", tr("Certificate (PEM)"), keys.certificatePem);
    } else {
        addField("certificate", tr("Certificate"), keys.certificatePath);
        showTrust(keys.certificatePath);
    }
}

void ConnectDialog::showTrust(const QString& certificatePath)
{
    auto* language = named(new QComboBox, "language", tr("Language"));
    auto* command = new CopyField(tr("Command that trusts the certificate"), 2);
    command->setObjectName("trustCommand");
    QLabel* explanation = plainLabel({}, State::Muted);
    explanation->setWordWrap(true);

    const std::vector<client::TrustAdvice> advice = client::trustAdvice(certificatePath);
    connect(language, &QComboBox::currentIndexChanged, this, [advice, command, explanation](int index) {
        command->setText(advice.at(index).command);
        explanation->setText(advice.at(index).explanation);
    });
    for (const client::TrustAdvice& each : advice) {
        language->addItem(each.language);
    }

    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(language, 0, Qt::AlignTop);
    row->addWidget(command, 1);
    m_form->addRow(tr("Trust it in"), row);
    m_form->addRow(QString(), explanation);
}

} // namespace busbar::ui
