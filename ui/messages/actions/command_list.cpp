#include "ui/messages/actions/message_commands.h"
#include "ui/messages/actions/transfers.h"
#include "ui/messages/details/message_details.h"
#include "ui/messages/table/message_model.h"
#include "ui/messages/table/message_table.h"

#include <QAction>

namespace busbar::ui {
namespace {

/// Rules cannot read a body, and the workbench measures its test message on every keystroke.
Message forRules(Message message)
{
    constexpr qsizetype largestMeasured = 4 * 1024 * 1024;
    if (message.body.sections().size() > largestMeasured) {
        message.body = {};
    }
    return message;
}

} // namespace

using client::Capability;

void MessageCommands::addResubmits()
{
    const auto deadLetters = [this] { return showsDeadLetters(); };
    add({"resubmit",
         "rotate-ccw",
         tr("Resubmit"),
         tr("Send the selected dead letters back"),
         Takes::Picked,
         {Capability::Write},
         [this] { resubmit(picked(), m_parts.table.isAllPicked()); },
         deadLetters});
    add({"editAndResubmit",
         "pencil",
         tr("Edit…"),
         tr("Edit this dead letter and resubmit it"),
         Takes::One,
         {Capability::Write},
         [this] { m_parts.details.whenWhole([this] { edit(); }); },
         deadLetters});
    add({"resubmitAll",
         "list-restart",
         tr("Resubmit all…"),
         tr("Send back all that are listed"),
         Takes::Listed,
         {Capability::Write},
         [this] { resubmit(listed(), true); },
         deadLetters});
    add({"repair",
         "zap",
         tr("Repair…"),
         tr("Resubmit with a SQL action, or through the topic, after a preview"),
         Takes::Listed,
         {Capability::Write},
         [this] { repair(m_parts.table.pickedCount() > 1); },
         deadLetters});
    action("resubmit")->setShortcut(tr("Ctrl+R"));
    action("editAndResubmit")->setShortcut(tr("F2"));
}

void MessageCommands::addChanges()
{
    const auto ask = [this](ActionKind kind) { return [this, kind] { prepare(kind, picked())->open(); }; };
    add({"deleteMessages",
         "trash-2",
         tr("Delete…"),
         tr("Delete the selected messages"),
         Takes::Picked,
         {Capability::Write},
         ask(ActionKind::Delete)});
    add({"deadLetter",
         "mail-x",
         tr("Dead-letter…"),
         tr("Move the selected messages to the dead letters"),
         Takes::Picked,
         {Capability::Write},
         ask(ActionKind::DeadLetter),
         [this] { return !showsDeadLetters() && entity()->description.kind != EntityKind::Topic; }});
    add({"move",
         "folder-input",
         tr("Move to…"),
         tr("Move the selected messages to another entity"),
         Takes::Picked,
         {Capability::Write},
         ask(ActionKind::Move)});
    add({"copyTo",
         "copy",
         tr("Copy to…"),
         tr("Copy the selected messages to an entity"),
         Takes::Picked,
         {Capability::Write},
         ask(ActionKind::Copy)});
    add({"activate",
         "play",
         tr("Activate"),
         tr("Make the selected scheduled or deferred messages available now"),
         Takes::Picked,
         {Capability::Write, Capability::Activate},
         [this] { runOrAsk(ActionKind::Activate, picked()); },
         [this] { return mayHave(ShownState::Scheduled) || mayHave(ShownState::Deferred); }});
    add({"cancelSchedule",
         "circle-x",
         tr("Cancel the schedule…"),
         tr("Withdraw the selected scheduled messages"),
         Takes::Picked,
         {Capability::Write},
         ask(ActionKind::CancelSchedule),
         [this] { return mayHave(ShownState::Scheduled); }});
    add({"purge", "eraser", tr("Purge…"), tr("Delete all that are listed"), Takes::Listed, {Capability::Write}, [this] {
             purge();
         }});
    action("deleteMessages")->setShortcut(QKeySequence::Delete);
    action("deleteMessages")->setShortcutContext(Qt::WidgetShortcut);
}

void MessageCommands::addOthers()
{
    const auto trace = [this] {
        const QString journey = m_parts.details.message()->journeyId;
        emit traceRequested(journey.isEmpty() ? message().messageId.value_or(QString()) : journey);
    };
    add({"traceMessage",
         "route",
         tr("Trace"),
         tr("Show this message's journey"),
         Takes::One,
         {Capability::Trace},
         trace});
    add({"makeRule",
         "wand-sparkles",
         tr("Make a rule from this message…"),
         tr("Start a rule from this message's properties"),
         Takes::One,
         {},
         [this] { emit ruleRequested(forRules(message())); },
         [this] { return m_parts.model.source().isSubscription(); }});
    add({"useAsTest",
         "flask-conical",
         tr("Use as test message"),
         tr("See what the topic's rules make of this message"),
         Takes::One,
         {},
         [this] { emit testRequested(forRules(message())); },
         [this] { return entity()->description.kind != EntityKind::Queue; }});
    add({"sendAnother",
         "send",
         tr("Send one like it…"),
         tr("Start a new message from this one"),
         Takes::One,
         {Capability::Write},
         [this] { m_parts.details.whenWhole([this] { sendAnother(); }); }});
    add({"copyToLocal",
         "server",
         tr("Copy to the local broker…"),
         tr("Reproduce a fault with the selected messages"),
         Takes::Picked,
         {},
         [this] { copyToLocalBroker(m_broker, picked(), *m_local, m_parts.work); },
         [this] { return !m_local.isNull(); }});
    add({"exportSelected",
         "download",
         tr("Export the selection…"),
         tr("Save the selected messages as JSON Lines"),
         Takes::Picked,
         {},
         [this] { exportToFile(m_broker, picked(), m_parts.work); }});
    add({"exportListed",
         "download",
         tr("Export all listed…"),
         tr("Save all that are listed as JSON Lines"),
         Takes::Listed,
         {},
         [this] { exportToFile(m_broker, listed(), m_parts.work); }});

    // Only a queue or a topic can be sent to.
    const auto canImport = [this] {
        return m_broker.whyNot(Capability::Restore).isEmpty() ||
               (!showsDeadLetters() && !m_parts.model.source().isSubscription());
    };
    add({"importMessages",
         "import",
         tr("Import messages…"),
         tr("Add the messages of a JSON Lines file"),
         Takes::Nothing,
         {Capability::Write},
         [this] { importFromFile(m_broker, m_parts.model.source(), entity()->description.kind, m_parts.work); },
         canImport});
    action("makeRule")->setIconText(tr("Make a rule…"));
    action("useAsTest")->setIconText(tr("Use as test"));
}

} // namespace busbar::ui
