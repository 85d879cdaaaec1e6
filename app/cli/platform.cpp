#include "cli/platform.h"

#include <QtGlobal>

#include <fcntl.h>

#include <cstdio>

#ifdef Q_OS_WIN
#include <qt_windows.h>

#include <io.h>
#else
#include <unistd.h>

#include <csignal>
#endif

namespace busbar::cli {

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

#endif

} // namespace busbar::cli
