#include "ui/messages/actions/edit_dialog.h"

#include "client/message_tools.h"
#include "ui/messages/actions/work_strip.h"
#include "ui/messages/compose/message_form.h"
#include "ui/widgets/prompts.h"

#include <QPushButton>
#include <QShortcut>

namespace busbar::ui {

EditDialog::EditDialog(client::Namespace& broker, const Catalog& catalog, const Address& source,
                       const ReceivedMessage& original, QWidget* parent)
    : ResubmitDialog(broker, source, tr("Edit and resubmit no. %1").arg(original.stamp.sequenceNumber), parent),
      m_sequenceNumber(original.stamp.sequenceNumber), m_form(new MessageForm), m_work(new WorkStrip)
{
    resize(960, 600);
    m_form->setDraft({asNew(original.message)});
    m_form->hideSchedule();
    addContent(m_work);
    addContent(m_form, 1);
    addWayBack(catalog);
    m_form->startTyping();

    connect(m_form, &MessageForm::edited, this, &EditDialog::forecastSoon);
    connect(m_work, &WorkStrip::finished, this, [this](const Outcome& outcome) {
        if (outcome.state == State::Success) {
            emit resubmitted(outcome);
            done(Accepted);
        }
    });
    new QShortcut(tr("Ctrl+Return"), this, &acceptButton(), &QPushButton::click);
}

ActionRequest EditDialog::change() const
{
    return {MessageSelection::of({m_sequenceNumber}), {.replacement = m_form->draft().message}};
}

void EditDialog::accept()
{
    if (m_work->isBusy()) {
        return;
    }
    const auto start = [this, wanted = request()](client::Job& job, const Reply<ActionReport>& reply) {
        m_form->build({&job, [this, wanted, &job, reply](const Result<Message>& built) {
                           if (built.ok()) {
                               ActionRequest whole = wanted;
                               whole.action.replacement = built.value();
                               broker().messageTools().actOnAll(source(), whole, job, reply);
                           } else {
                               reply(built.error());
                           }
                       }});
    };
    m_work->run<ActionReport>(tr("Resubmitting"), start, [kind = request().action.kind](const ActionReport& report) {
        return report.done.total() > 0 || !report.kept.empty() ? outcomeOf(kind, report) : forecastOf(report);
    });
}

void EditDialog::reject()
{
    if (m_form->isEdited()) {
        confirm(this, tr("Drop your edits?"), tr("The dead letter stays as it is."), tr("Drop the edits"),
                [this] { done(Rejected); });
    } else {
        done(Rejected);
    }
}

} // namespace busbar::ui
