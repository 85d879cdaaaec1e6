#include "cli/platform.h"

#include <QCoreApplication>

#include <fcntl.h>

#include <cstdio>

#ifdef Q_OS_WIN
#include <qt_windows.h>

#include <io.h>
#else
#include <unistd.h>

#include <csignal>
#include <thread>
#endif

namespace busbar::cli {
namespace {

void requestQuit()
{
    QMetaObject::invokeMethod(QCoreApplication::instance(), &QCoreApplication::quit, Qt::QueuedConnection);
}

} // namespace

#ifdef Q_OS_WIN

void prepareStandardStreams()
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0); // Windows would hold back what goes to a file or pipe.
    SetConsoleOutputCP(CP_UTF8);
}

bool errorsGoToTerminal()
{
    return _isatty(_fileno(stderr)) != 0;
}

struct QuitOnSignal::Waiter {
    static BOOL WINAPI handle(DWORD)
    {
        requestQuit();
        return TRUE;
    }
};

QuitOnSignal::QuitOnSignal()
{
    SetConsoleCtrlHandler(Waiter::handle, TRUE);
}

QuitOnSignal::~QuitOnSignal()
{
    SetConsoleCtrlHandler(Waiter::handle, FALSE);
}

#else

void prepareStandardStreams()
{
    std::signal(SIGPIPE, SIG_IGN);
    // The number of a closed stream would go to the next socket or database, and our output with it.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1) {
            open("/dev/null", O_RDONLY);
        }
    }
}

bool errorsGoToTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

/// Every thread inherits the blocked signals and one waits for them, so no code runs inside a signal handler.
struct QuitOnSignal::Waiter {
    std::thread thread;
};

QuitOnSignal::QuitOnSignal() : m_waiter(std::make_unique<Waiter>())
{
    sigset_t stopSignals;
    sigemptyset(&stopSignals);
    sigaddset(&stopSignals, SIGINT);
    sigaddset(&stopSignals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stopSignals, nullptr);
    m_waiter->thread = std::thread([stopSignals] {
        int received = 0;
        sigwait(&stopSignals, &received);
        requestQuit();
    });
}

QuitOnSignal::~QuitOnSignal()
{
    pthread_kill(m_waiter->thread.native_handle(), SIGINT); // Wakes the waiter if no signal has.
    m_waiter->thread.join();
}

#endif

} // namespace busbar::cli
