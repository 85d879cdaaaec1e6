#include "cli/commands.h"
#include "cli/flows_command.h"
#include "cli/platform.h"
#include "model/event_dispatcher.h"

#include <QCoreApplication>
#include <QThread>

int main(int argc, char** argv)
{
    using namespace busbar::cli;

    prepareStandardStreams();
    busbar::installEventDispatcher(*QThread::currentThread());
    const QCoreApplication application(argc, argv);
    const Command program{
        .name = "busbar",
        .summary = "Azure Service Bus on a developer's desk.",
        .details = "Exit status: 0 success, 1 failure or findings, 2 bad usage.",
        .subcommands = {serveCommand(),    listCommand(),        sendCommand(),     peekCommand(),    receiveCommand(),
                        searchCommand(),   deadLettersCommand(), resubmitCommand(), purgeCommand(),   messagesCommand(),
                        sessionsCommand(), traceCommand(),       activityCommand(), clientsCommand(), requestsCommand(),
                        clockCommand(),    faultCommand(),       resetCommand(),    keysCommand(),    topologyCommand(),
                        rulesCommand(),    flowsCommand()},
    };
    return static_cast<int>(runCommandLine(program, QCoreApplication::arguments().mid(1)));
}
