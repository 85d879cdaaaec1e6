#include "ui/messages/send_dialog.h"

#include "client/bulk_send.h"
#include "ui/messages/actions/work_strip.h"
#include "ui/messages/compose/message_form.h"
#include "ui/messages/compose/target_box.h"
#include "ui/messages/compose/template_menu.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"

#include <QDialogButtonBox>
#include <QPushButton>
#include <QShortcut>
#include <QSpinBox>
#include <QToolButton>

namespace busbar::ui {

SendDialog::SendDialog(client::Namespace& broker, const Catalog& catalog, QWidget* parent)
    : QDialog(parent), m_broker(broker), m_catalog(catalog), m_work(new WorkStrip), m_target(new TargetBox),
      m_form(new MessageForm), m_repeat(named(new QSpinBox, "repeat", tr("Number of copies"))),
      m_send(new QPushButton(tr("Send")))
{
    setWindowTitle(tr("Send a message"));
    resize(900, 580);

    auto* content = new QVBoxLayout;
    content->setContentsMargins(16, 14, 16, 14);
    content->setSpacing(10);
    content->addLayout(makeHeader());
    content->addWidget(m_form, 1);
    content->addLayout(makeFooter());
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_work);
    layout->addLayout(content, 1);
    m_send->setDefault(true); // Counts only once the button is in its dialog.

    connect(m_target, &QComboBox::currentIndexChanged, this, &SendDialog::adaptToTarget);
    connect(this, &QDialog::rejected, m_work, &WorkStrip::cancel);
    connect(m_work, &WorkStrip::finished, this, &SendDialog::finish);
    new QShortcut(tr("Ctrl+Return"), this, m_send, &QPushButton::click);
}

QLayout* SendDialog::makeHeader()
{
    auto* menu = new TemplateMenu(*m_form, this);
    connect(menu, &TemplateMenu::failed, &m_work->banner(), &Banner::showError);
    QToolButton* templates = textButton("bookmark", tr("Templates"), tr("Use, save or delete a template"));
    templates->setObjectName("templates");
    templates->setPopupMode(QToolButton::InstantPopup);
    templates->setMenu(menu);

    auto* row = new QHBoxLayout;
    row->addWidget(headingLabel(tr("To")));
    row->addWidget(m_target, 1);
    row->addStretch(1);
    row->addWidget(templates);
    return row;
}

QLayout* SendDialog::makeFooter()
{
    m_repeat->setRange(1, 1'000'000);
    QLabel* hint = plainLabel(tr("A message id gets -1, -2 and so on appended."), State::Muted);
    hint->hide();
    connect(m_repeat, &QSpinBox::valueChanged, hint, [hint](int count) { hint->setVisible(count > 1); });

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_send, QDialogButtonBox::AcceptRole);
    m_send->setObjectName("sendMessage");
    m_send->setToolTip(tr("Send (Ctrl+Enter)"));
    connect(buttons, &QDialogButtonBox::accepted, this, &SendDialog::send);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel(tr("Copies")));
    row->addWidget(m_repeat);
    row->addWidget(hint);
    row->addWidget(buttons, 1);
    return row;
}

void SendDialog::compose(const Address& target)
{
    m_target->list(m_catalog.entities(), target);
    m_work->banner().dismiss();
    m_form->startTyping();
    open();
}

void SendDialog::compose(const Address& target, const Message& like)
{
    m_form->setDraft({asNew(like)});
    compose(target);
}

void SendDialog::adaptToTarget()
{
    std::vector<const EntityInfo*> receivers = m_catalog.subscriptionsOf(m_target->target());
    receivers.push_back(m_catalog.find(m_target->target()));
    if (std::ranges::any_of(receivers, [](const EntityInfo* entity) {
            return entity && entity->description.settings.requiresSession;
        })) {
        m_form->reveal("sessionId");
    }
}

void SendDialog::send()
{
    if (m_work->isBusy()) { // Disabling the button instead would hand the focus, and Enter, to Close.
        return;
    }
    m_sentTo = m_target->target();
    const int count = m_repeat->value();
    const auto start = [this, count](client::Job& job, const Reply<client::SendTotals>& reply) {
        m_form->build({&job, [this, count, &job, reply](const Result<Message>& built) {
                           if (built.ok()) {
                               client::sendCopies(m_broker, m_sentTo, built.value(), count, job, reply);
                           } else {
                               reply(built.error());
                           }
                       }});
    };
    m_work->run<client::SendTotals>(tr("Sending"), start,
                                    [](const client::SendTotals& totals) { return outcomeOf(tr("Sent"), totals); });
}

void SendDialog::finish(const Outcome& outcome)
{
    if (outcome.state == State::Success) {
        m_form->markKept();
        accept();
        emit sent(m_sentTo);
    } else {
        open();
    }
}

} // namespace busbar::ui
