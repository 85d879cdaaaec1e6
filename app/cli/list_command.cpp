#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"

namespace busbar::cli {
namespace {

QStringList countsRow(const EntityInfo& entity)
{
    const EntityKind kind = entity.description.kind;
    const EntityCounts& counts = entity.counts;
    const auto cell = [](bool applies, qint64 count) { return applies ? QString::number(count) : QString("-"); };
    return {entity.description.address.path(),
            kindName(kind),
            cell(kind != EntityKind::Topic, counts.active),
            cell(kind != EntityKind::Subscription, counts.scheduled),
            cell(kind != EntityKind::Topic, counts.deadLetters + counts.transferDeadLetters),
            cell(kind == EntityKind::Topic, counts.unmatched)};
}

ExitStatus runList(const Arguments& arguments)
{
    printList(arguments, BrokerConnection(arguments).ask<std::vector<EntityInfo>>(&client::Namespace::entities),
              {"ENTITY", "KIND", "ACTIVE", "SCHEDULED", "DEAD LETTERS", "UNMATCHED"}, countsRow,
              "The broker has no entities. 'busbar topology apply FILE' creates some.");
    return ExitStatus::Success;
}

} // namespace

Command listCommand()
{
    return {
        .name = "list",
        .summary = "Show every entity with its counts",
        .details =
            "UNMATCHED counts a topic's messages that no subscription's rules matched since the broker started.\n"
            "With --json, each entity is one line, with its settings and rules.",
        .options = withClientOptions({}),
        .run = runList,
    };
}

} // namespace busbar::cli
