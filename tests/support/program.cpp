#include "support/program.h"

#include "support/paths.h"

namespace busbar::test {
namespace {

constexpr int programPatienceMs = 120'000;

} // namespace

std::vector<Json> ProgramRun::jsonLines() const
{
    std::vector<Json> lines;
    for (const QByteArray& line : output.split('\n')) {
        if (!line.isEmpty()) {
            lines.push_back(parseJson(line));
        }
    }
    return lines;
}

Program::Program()
{
    m_process.setProgram(builtProgram("busbar"));
    m_process.setProcessEnvironment(QProcessEnvironment::systemEnvironment());
    setVariable("XDG_DATA_HOME", m_home.path());
    setVariable("BUSBAR_CONNECTION", {});
}

Program::~Program()
{
    m_process.kill();
    m_process.waitForFinished(programPatienceMs);
}

void Program::setVariable(const QString& name, const QString& value)
{
    QProcessEnvironment environment = m_process.processEnvironment();
    environment.insert(name, value);
    m_process.setProcessEnvironment(environment);
}

void Program::start(const QStringList& arguments)
{
    m_process.setArguments(arguments);
    m_process.start();
    if (!m_process.waitForStarted(programPatienceMs)) {
        throw Error(ErrorKind::Internal, m_process.program() + ": " + m_process.errorString());
    }
}

ProgramRun Program::finish()
{
    m_process.closeWriteChannel();
    if (m_process.state() != QProcess::NotRunning && !m_process.waitForFinished(programPatienceMs)) {
        throw Error(ErrorKind::Timeout, "busbar did not end: " + m_process.arguments().join(' '));
    }
    return {m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1,
            m_process.readAllStandardOutput(), m_process.readAllStandardError()};
}

QString Program::serve(const QStringList& arguments)
{
    start(QStringList{"serve", "--port", "0"} + arguments);
    while (!m_process.canReadLine() && m_process.waitForReadyRead(programPatienceMs)) {
    }
    const QString line = QString::fromUtf8(m_process.readLine()).trimmed();
    const QString prefix = "Ready: ";
    if (!line.startsWith(prefix)) {
        throw Error(ErrorKind::Internal, "busbar serve did not get ready: " + line + m_process.readAllStandardError());
    }
    return line.sliced(prefix.size());
}

ProgramRun runBusbar(const QStringList& arguments, const QByteArray& input)
{
    Program program;
    program.start(arguments);
    program.process().write(input);
    return program.finish();
}

} // namespace busbar::test
