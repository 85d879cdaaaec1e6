#include "support/capped.h"

#include "support/build.h"
#include "support/paths.h"

#include <QTemporaryFile>

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace busbar::test {
namespace {

QString outcomeOf(const std::function<void()>& work)
{
    try {
        work();
    } catch (const Error& error) {
        return error.message();
    }
    return "done";
}

#ifdef Q_OS_LINUX

#ifdef NDEBUG
constexpr int slowdown = sanitized ? 10 : 1;
#else
constexpr int slowdown = 10;
#endif

void capThisProcess(Caps caps)
{
    const auto set = [](auto resource, qint64 most) {
        const rlimit limit{static_cast<rlim_t>(most), static_cast<rlim_t>(most)};
        if (setrlimit(resource, &limit) != 0) {
            std::abort();
        }
    };
    set(RLIMIT_CORE, 0);
    set(RLIMIT_CPU, caps.cpuSeconds * slowdown);
    if (!sanitized) {
        set(RLIMIT_DATA, caps.memoryMiB << 20);
    }
}

/// A copy of the process starts with all this.
qint64 mebibytesInUse()
{
    QFile pages("/proc/self/statm");
    return pages.open(QIODevice::ReadOnly) ? (pages.readAll().split(' ').value(5).toLongLong() * getpagesize()) >> 20
                                           : 0;
}

/// Any other exception must end the copy, and not unwind into the test that it was copied from.
[[noreturn]] void runAsCopy(const std::function<void()>& work, Caps caps, QFile& outcome) noexcept
{
    capThisProcess({caps.memoryMiB + mebibytesInUse(), caps.cpuSeconds});
    outcome.write(outcomeOf(work).toUtf8());
    _exit(outcome.flush() ? 0 : 1);
}

#endif

} // namespace

void cap([[maybe_unused]] Program& program, [[maybe_unused]] Caps caps)
{
#ifdef Q_OS_LINUX
    program.process().setChildProcessModifier([caps] { capThisProcess(caps); });
#endif
}

ProgramRun runCapped(const QStringList& arguments, const QByteArray& input, Caps caps)
{
    Program program;
    cap(program, caps);
    program.start(arguments);
    program.process().write(input);
    return program.finish();
}

QString outcomeUnderCaps(const std::function<void()>& work, [[maybe_unused]] Caps caps)
{
#ifdef Q_OS_LINUX
    QTemporaryFile outcome;
    const pid_t child = outcome.open() ? fork() : -1;
    if (child < 0) {
        throw Error(ErrorKind::Internal, "The test process cannot be copied.");
    }
    if (child == 0) {
        runAsCopy(work, caps, outcome);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        return QString("ended by signal %1").arg(WTERMSIG(status));
    }
    return QString::fromUtf8(contentsOf(outcome.fileName()));
#else
    return outcomeOf(work);
#endif
}

} // namespace busbar::test
