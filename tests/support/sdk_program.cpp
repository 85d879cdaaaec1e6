#include "support/sdk_program.h"

#include "support/paths.h"
#include "support/program.h"

namespace busbar::test::sdk {
namespace {

constexpr int skippedStatus = 77;
constexpr int installPatienceMs = 240'000;

/// Throws unless it succeeded or ended with the tolerated status.
ProgramRun runClient(const QStringList& arguments, int toleratedStatus = 0)
{
    QProcess process;
    process.start(BUSBAR_PYTHON,
                  QStringList{"-B", sourceFile("tests/interop/run.py"), builtProgram(".."), "client"} + arguments);
    if (!process.waitForFinished(installPatienceMs)) {
        throw Error(ErrorKind::Timeout, "The SDK program did not end: " + process.errorString());
    }
    ProgramRun run{process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                   process.readAllStandardOutput(), process.readAllStandardError()};
    if (run.status != 0 && run.status != toleratedStatus) {
        throw Error(ErrorKind::Internal, "The SDK program failed: " + QString::fromUtf8(run.errors));
    }
    return run;
}

} // namespace

QString whyUnavailable()
{
    if (QString(BUSBAR_PYTHON).isEmpty()) {
        return "Python is not installed.";
    }
    const ProgramRun run = runClient({}, skippedStatus);
    return run.status == 0 ? QString() : QString::fromUtf8(run.errors);
}

void send(const QString& connectionString, const QString& entity, const Json& messages)
{
    runClient({connectionString, "send", entity, QString::fromStdString(messages.dump())});
}

std::vector<Json> receive(const QString& connectionString, const QString& entity, int count,
                          const QString& deadLetterReason)
{
    return runClient({connectionString, "receive", entity, QString::number(count), deadLetterReason}).jsonLines();
}

} // namespace busbar::test::sdk
