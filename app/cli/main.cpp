#include "cli/command.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    using namespace busbar::cli;

    const QCoreApplication application(argc, argv);
    const Command program{
        .name = "busbar",
        .summary = "Azure Service Bus on a developer's desk.",
        .subcommands = {},
    };
    return static_cast<int>(runCommandLine(program, QCoreApplication::arguments().mid(1)));
}
