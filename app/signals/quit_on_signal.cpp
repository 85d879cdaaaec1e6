#include "signals/quit_on_signal.h"

#include <QCoreApplication>

#ifdef Q_OS_WIN
#include <qt_windows.h>
#else
#include <atomic>
#include <csignal>
#include <thread>
#endif

namespace busbar {
namespace {

void requestQuit()
{
    if (QCoreApplication* application = QCoreApplication::instance()) {
        QMetaObject::invokeMethod(application, &QCoreApplication::quit, Qt::QueuedConnection);
    }
}

} // namespace

#ifdef Q_OS_WIN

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

/// Every thread inherits the blocked signals and one waits for them, so no code runs inside a signal handler.
struct QuitOnSignal::Waiter {
    std::atomic<bool> isDone = false;
    std::thread thread;
};

QuitOnSignal::QuitOnSignal() : m_waiter(std::make_unique<Waiter>())
{
    sigset_t stopSignals;
    sigemptyset(&stopSignals);
    sigaddset(&stopSignals, SIGINT);
    sigaddset(&stopSignals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stopSignals, nullptr);
    m_waiter->thread = std::thread([this, stopSignals] {
        // A window with unsaved edits may decline, and be asked again.
        for (int received = 0; sigwait(&stopSignals, &received) == 0 && !m_waiter->isDone;) {
            requestQuit();
        }
    });
}

QuitOnSignal::~QuitOnSignal()
{
    m_waiter->isDone = true;
    pthread_kill(m_waiter->thread.native_handle(), SIGINT);
    m_waiter->thread.join();
}

#endif

} // namespace busbar
