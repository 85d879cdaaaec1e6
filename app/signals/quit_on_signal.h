#pragma once

#include <QtGlobal>

#include <memory>

namespace busbar {

/// While it lives, SIGINT and SIGTERM (on Windows, Ctrl+C and Ctrl+Break) ask the application to quit, even before its
/// event loop runs. Make it before any thread starts.
class QuitOnSignal {
public:
    QuitOnSignal();
    ~QuitOnSignal();
    Q_DISABLE_COPY_MOVE(QuitOnSignal)

private:
    struct Waiter;
    std::unique_ptr<Waiter> m_waiter;
};

} // namespace busbar
