#pragma once

#include "support/program.h"
#include "support/running_broker.h"
#include "support/shop.h"

namespace busbar::test {

/// A real broker that holds shopTopology(), and the real program pointed at it.
struct ShopCommands {
    RunningBroker broker{shopTopology()};

    /// The arguments are split as a shell would split them, by spaces and double quotes.
    ProgramRun run(const QString& arguments, const QByteArray& input = {}) const
    {
        return runBusbar(
            QProcess::splitCommand(arguments) + QStringList{"--connection", broker.ownerConnectionString()}, input);
    }

    /// What it printed, with single spaces between the words; if it failed, its errors first.
    QByteArray words(const QString& arguments, const QByteArray& input = {}) const
    {
        const ProgramRun ran = run(arguments, input);
        return (ran.status == 0 ? ran.output : ran.errors + ran.output).simplified();
    }
};

} // namespace busbar::test

#define VERIFY_SAYS(text, part)                                                                                        \
    do {                                                                                                               \
        const QByteArray& said = (text);                                                                               \
        QVERIFY2(said.contains(part), said.constData());                                                               \
    } while (false)
