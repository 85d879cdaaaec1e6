#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "topology/files.h"

namespace busbar::cli {
namespace {

ExitStatus runExport(const Arguments& arguments)
{
    const QString path = arguments.read("FILE", someText).value_or("-");
    const auto entities = BrokerConnection(arguments).ask<std::vector<EntityInfo>>(&client::Namespace::entities);
    writeFile(path, topology::toBusbarJson(client::topologyOf(entities)));
    if (path != "-") {
        printNote(QString("Exported the topology to %1.").arg(path));
    }
    return ExitStatus::Success;
}

} // namespace

Command topologyCommand()
{
    const Command exporting{
        .name = "export",
        .summary = "Write the broker's entities, rules and rule tests as Busbar's JSON",
        .details = "The order is stable, and no key or message is included. 'busbar serve --topology' reads it.\n\n"
                   "Example:\n"
                   "  busbar topology export topology.json",
        .options = withClientOptions({{"FILE", {}, "The file to write or replace (default: standard output)"}}),
        .run = runExport,
    };
    return {.name = "topology", .summary = "Work with topology files", .subcommands = {exporting}};
}

} // namespace busbar::cli
