#pragma once

#include <QtGlobal>

#include <memory>

/// The command line's only code that differs between operating systems.
namespace busbar::cli {

/// Makes standard input and output carry bytes unchanged, and makes a write that reaches nobody fail like any other.
/// Call it before anything opens a file.
void prepareStandardStreams();

bool errorsGoToTerminal();

/// While it lives, SIGINT and SIGTERM (on Windows, Ctrl+C and Ctrl+Break) end the application's event loop, or keep it
/// from running. Make it before any thread starts.
class QuitOnSignal {
public:
    QuitOnSignal();
    ~QuitOnSignal();
    Q_DISABLE_COPY_MOVE(QuitOnSignal)

private:
    struct Waiter;
    std::unique_ptr<Waiter> m_waiter;
};

} // namespace busbar::cli
