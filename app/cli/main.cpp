#include "cli/commands.h"
#include "cli/platform.h"
#include "model/event_dispatcher.h"

#include <QCoreApplication>
#include <QThread>

namespace busbar::cli {
namespace {

Command programCommand()
{
    Command program{
        .name = "busbar",
        .summary = "Azure Service Bus on a developer's desk.",
        .details = "'busbar help COMMAND' explains one. Exit status: 0 success, 1 failure or findings, 2 bad usage.",
        .examples = {"busbar serve    # and then, in another terminal:", "busbar create queue invoices",
                     "busbar send invoices hello", "busbar receive invoices"},
    };
    const auto add = [&](const QString& heading, std::vector<Command> commands) {
        for (Command& command : commands) {
            command.heading = heading;
            program.subcommands.push_back(std::move(command));
        }
    };
    add("Broker commands", {serveCommand(), listCommand(), createCommand(), deleteCommand(), topologyCommand(),
                            rulesCommand(), flowsCommand(), keysCommand()});
    add("Message commands", {sendCommand(), peekCommand(), receiveCommand(), searchCommand(), deadLettersCommand(),
                             resubmitCommand(), purgeCommand(), messagesCommand(), sessionsCommand()});
    add("Diagnostic commands", {traceCommand(), activityCommand(), clientsCommand(), requestsCommand()});
    add("Test commands", {clockCommand(), faultCommand(), resetCommand()});
    return program;
}

} // namespace
} // namespace busbar::cli

int main(int argc, char** argv)
{
    using namespace busbar::cli;

    prepareStandardStreams();
    busbar::installEventDispatcher(*QThread::currentThread());
    const QCoreApplication application(argc, argv);
    return static_cast<int>(runCommandLine(programCommand(), QCoreApplication::arguments().mid(1)));
}
