#include "ui/messages/actions/message_commands.h"

#include "client/message_tools.h"
#include "ui/messages/actions/edit_dialog.h"
#include "ui/messages/actions/repair_dialog.h"
#include "ui/messages/actions/work_strip.h"
#include "ui/messages/details/message_details.h"
#include "ui/messages/message_text.h"
#include "ui/messages/send_dialog.h"
#include "ui/messages/table/message_model.h"
#include "ui/messages/table/message_table.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QAction>

namespace busbar::ui {

MessageCommands::MessageCommands(client::Namespace& broker, const Catalog& catalog, const Parts& parts, QWidget* page)
    : QObject(page), m_broker(broker), m_catalog(catalog), m_parts(parts), m_page(page)
{
    addResubmits();
    addChanges();
    addOthers();
    connect(&broker, &client::Namespace::capabilitiesChanged, this, &MessageCommands::update);
    connect(&parts.work, &WorkStrip::started, this, &MessageCommands::update);
    connect(&parts.work, &WorkStrip::finished, this, &MessageCommands::update);
}

void MessageCommands::add(const Command& command)
{
    auto* action = new QAction(command.icon.isEmpty() ? QIcon() : icon(command.icon), command.text, this);
    action->setObjectName(command.name);
    connect(action, &QAction::triggered, this, command.run);
    m_commands.emplace_back(command, action);
}

QAction* MessageCommands::action(const QString& name) const
{
    return findChild<QAction*>(name);
}

void MessageCommands::setLocalBroker(client::Namespace* local)
{
    m_local = local;
    update();
}

void MessageCommands::update()
{
    for (const auto& [command, action] : m_commands) {
        const bool applies = entity() && (!command.applies || command.applies());
        const QString why = applies ? whyNot(command) : QString();
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        action->setVisible(applies);
        action->setEnabled(applies && why.isEmpty());
        action->setToolTip(
            plainToolTip(why.isEmpty() ? command.hint + (keys.isEmpty() ? QString() : " (" + keys + ')') : why));
    }
}

QString MessageCommands::whyNot(const Command& command) const
{
    for (const client::Capability capability : command.needs) {
        if (const QString why = m_broker.whyNot(capability); !why.isEmpty()) {
            return why;
        }
    }
    const bool onlyLooks = command.takes == Takes::One && !std::ranges::count(command.needs, client::Capability::Write);
    if (m_parts.work.isBusy() && !onlyLooks) {
        return tr("Wait for the work in hand, or cancel it.");
    }
    switch (command.takes) {
    case Takes::Listed:
        return m_parts.model.rowCount() == 0 ? tr("The list is empty.") : QString();
    case Takes::Picked:
        return m_parts.table.pickedCount() == 0 ? tr("Select messages first.") : QString();
    case Takes::One:
        return !m_parts.details.message() || m_parts.table.pickedCount() > 1 ? tr("Select one message first.")
                                                                             : QString();
    case Takes::Nothing:
        break;
    }
    return {};
}

bool MessageCommands::mayHave(ShownState state) const
{
    return (!showsDeadLetters() && countsByState(entity()->counts)[state] > 0) ||
           std::ranges::count(m_parts.model.rows().messages, state, &BrowsedMessage::state) > 0;
}

const EntityInfo* MessageCommands::entity() const
{
    return m_catalog.find(m_parts.model.source().entity());
}

const Message& MessageCommands::message() const
{
    return m_parts.details.message()->received.message;
}

bool MessageCommands::showsDeadLetters() const
{
    return m_parts.model.source().subQueue != SubQueue::Main;
}

ActionScope MessageCommands::listed() const
{
    const MessageModel& model = m_parts.model;
    ActionScope scope{model.source(), model.selection(), {}, mayHave(ShownState::Locked)};
    if (scope.selection == MessageSelection()) {
        scope.count = countIn(entity()->counts, scope.source.subQueue);
    } else if (model.tally()->isComplete) {
        scope.count = model.tally()->matches;
    }
    return scope;
}

ActionScope MessageCommands::picked() const
{
    ActionScope scope = listed();
    if (!m_parts.table.isAllPicked()) {
        scope.selection = m_parts.table.picked();
        scope.count = m_parts.table.pickedCount();
    }
    return scope;
}

void MessageCommands::run(const Address& source, const ActionRequest& request)
{
    const ActionKind kind = request.action.kind;
    if (kind != ActionKind::Copy && kind != ActionKind::Activate) {
        emit removing();
    }
    m_parts.work.run<ActionReport>(
        tr("%1 from %2").arg(wordsFor(kind).doing, placeName(source)),
        [&](client::Job& job, const auto& reply) { m_broker.messageTools().actOnAll(source, request, job, reply); },
        [kind](const ActionReport& report) { return outcomeOf(kind, report); });
}

ActionDialog* MessageCommands::prepare(ActionKind kind, const ActionScope& scope)
{
    auto* dialog = new ActionDialog(m_broker, m_catalog, scope, kind, m_page);
    connect(dialog, &ActionDialog::confirmed, this,
            [this, scope](const ActionRequest& request) { run(scope.source, request); });
    return dialog;
}

void MessageCommands::runOrAsk(ActionKind kind, const ActionScope& scope)
{
    const ActionRequest request{scope.selection, {kind}};
    if (m_broker.messageTools().lockWarning(scope.source, request).isEmpty()) {
        run(scope.source, request);
    } else {
        prepare(kind, scope)->open();
    }
}

void MessageCommands::purge()
{
    const ActionScope scope = listed();
    ActionDialog* dialog = prepare(ActionKind::Delete, scope);
    if (!showsDeadLetters() && scope.selection == MessageSelection()) {
        dialog->offerStates(countsByState(entity()->counts));
    }
    dialog->open();
}

void MessageCommands::resubmit(const ActionScope& scope, bool asks)
{
    if (scope.source.subQueue == SubQueue::TransferDeadLetter ||
        !m_broker.whyNot(client::Capability::DirectResubmit).isEmpty()) {
        repair(!asks);
    } else if (asks) {
        prepare(ActionKind::Resubmit, scope)->open();
    } else {
        runOrAsk(ActionKind::Resubmit, scope);
    }
}

void MessageCommands::repair(bool pickedFirst)
{
    const ActionScope all = listed();
    const QString extent = all.selection == MessageSelection() ? tr("All: %1") : tr("Those listed: %1");
    std::vector<RepairDialog::Choice> choices{{extent.arg(describeScope(all.source, all.count)), all.selection}};
    if (const ActionScope some = picked(); m_parts.table.pickedCount() > 0 && !m_parts.table.isAllPicked()) {
        choices.insert(pickedFirst ? choices.begin() : choices.end(),
                       {tr("Those selected: %1").arg(describeScope(some.source, some.count)), some.selection});
    }
    std::vector<TrafficRecord> samples;
    for (const BrowsedMessage& browsed : m_parts.model.rows().messages) {
        if (samples.size() < maxActionPreviews) {
            samples.push_back({browsed.received.message});
        }
    }
    auto* dialog = new RepairDialog(m_broker, m_catalog, all.source, choices, samples, m_page);
    connect(dialog, &RepairDialog::confirmed, this,
            [this, all](const ActionRequest& request) { run(all.source, request); });
    dialog->open();
}

void MessageCommands::edit()
{
    auto* dialog =
        new EditDialog(m_broker, m_catalog, m_parts.model.source(), m_parts.details.message()->received, m_page);
    connect(dialog, &EditDialog::resubmitted, this, [this](const Outcome& outcome) {
        emit removing();
        m_parts.work.banner().showMessage(outcome.state, outcome.text);
        m_parts.model.refresh();
    });
    dialog->open();
}

void MessageCommands::sendAnother()
{
    auto* dialog = m_page->findChild<SendDialog*>();
    if (!dialog) {
        dialog = new SendDialog(m_broker, m_catalog, m_page);
        connect(dialog, &SendDialog::sent, this, [this](const Address& target) {
            m_parts.work.banner().showMessage(State::Success, tr("Sent to %1.").arg(shortName(target)));
        });
    }
    dialog->compose(m_parts.model.source(), message());
}

} // namespace busbar::ui
