#include "ui/activity/controls/fault_dialog.h"

#include "ui/activity/controls/fault_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace busbar::ui {

FaultDialog::FaultDialog(client::Diagnostics& diagnostics, const Catalog& catalog, const Address& entity,
                         QWidget* parent)
    : FormDialog(tr("Inject a fault"), tr("Inject"), parent), m_diagnostics(diagnostics), m_form(new QFormLayout),
      m_entity(named(new QLineEdit(entity.path()), "faultEntity", tr("Entity"))),
      m_kind(named(new QComboBox, "faultKind", tr("Fault"))), m_effect(plainLabel({}, State::Muted)),
      m_delay(named(new QLineEdit("2 s"), "faultDelay", tr("Delay"))),
      m_share(named(new QSpinBox, "faultShare", tr("Share of calls"))),
      m_count(named(new QSpinBox, "faultCount", tr("Stop after"))), m_banner(new Banner)
{
    QStringList paths;
    for (const EntityInfo* each : catalog.entities()) {
        paths.append(each->description.address.path());
    }
    auto* completer = new QCompleter(paths, this);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    m_entity->setCompleter(completer);
    m_entity->setPlaceholderText(tr("Every entity"));
    for (const FaultKind each :
         {FaultKind::ServerBusy, FaultKind::LockLost, FaultKind::Latency, FaultKind::DropConnection}) {
        m_kind->addItem(faultName(each));
    }
    auto* calls = new QHBoxLayout;
    for (const FaultCall call : {FaultCall::Send, FaultCall::Receive, FaultCall::Settle}) {
        m_calls[call] = named(new QCheckBox(callName(call)), "fault" + callName(call), {});
        calls->addWidget(m_calls[call]);
    }
    calls->addStretch();
    m_share->setRange(1, 100);
    m_share->setValue(100);
    m_share->setSuffix(" %");
    m_count->setRange(0, 1'000'000);
    m_count->setValue(3);
    m_count->setToolTip(tr("With 0 it lasts until you remove it"));
    m_count->setSpecialValueText(tr("Never"));
    m_count->setSuffix(tr(" struck calls"));
    m_banner->setObjectName("faultBanner");

    auto* fields = new QWidget;
    fields->setLayout(m_form);
    m_form->setContentsMargins(0, 4, 0, 4);
    m_form->addRow(tr("&Entity"), m_entity);
    m_form->addRow(tr("&Fault"), m_kind);
    m_form->addRow(QString(), m_effect);
    m_form->addRow(tr("&Delay"), m_delay);
    m_form->addRow(tr("Calls"), calls);
    m_form->addRow(tr("&Share of calls"), m_share);
    m_form->addRow(tr("Stop &after"), m_count);
    addSentence(tr("A fault strikes your programs' calls, never this window's."));
    addContent(fields);
    addContent(m_banner);
    m_kind->setFocus();
    connect(m_kind, &QComboBox::currentIndexChanged, this, &FaultDialog::showKind);
    showKind();
}

FaultKind FaultDialog::kind() const
{
    return static_cast<FaultKind>(m_kind->currentIndex());
}

void FaultDialog::showKind()
{
    m_effect->setText(faultEffect(kind()));
    m_form->setRowVisible(m_delay, kind() == FaultKind::Latency);
    for (const auto& [call, box] : m_calls) {
        box->setEnabled(kind() != FaultKind::LockLost);
        box->setChecked(kind() != FaultKind::LockLost || call == FaultCall::Settle);
    }
}

Fault FaultDialog::fault() const
{
    Fault fault{.kind = kind(), .share = m_share->value() / 100.0};
    if (const QString path = m_entity->text().trimmed(); !path.isEmpty()) {
        fault.entity = Address::parse(path);
    }
    for (const auto& [call, box] : m_calls) {
        if (box->isChecked()) {
            fault.calls.push_back(call);
        }
    }
    if (fault.calls.empty()) {
        throw Error(ErrorKind::InvalidArgument, tr("Choose at least one kind of call."));
    }
    if (m_count->value() > 0) {
        fault.count = m_count->value();
    }
    if (kind() == FaultKind::Latency) {
        fault.delay = parseDuration(m_delay->text());
    }
    return fault;
}

void FaultDialog::accept()
{
    const auto finish = [this](const Result<Fault>& result) {
        acceptButton().setEnabled(true);
        if (result.ok()) {
            FormDialog::accept();
        } else {
            m_banner->showError(result.error());
        }
    };
    try {
        m_diagnostics.addFault(fault(), {this, finish});
        acceptButton().setEnabled(false);
    } catch (const Error& error) {
        m_banner->showError(error);
    }
}

} // namespace busbar::ui
