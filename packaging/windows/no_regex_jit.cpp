// MinGW frees a thread's thread_local objects before it runs their destructors (GCC bug 83562), and Qt keeps one for
// regular expressions that are compiled just in time. A thread that had matched one would crash as it ends.
#include <QByteArray>

namespace {

void turnOffRegexJit()
{
    qputenv("QT_ENABLE_REGEXP_JIT", "0");
}

} // namespace

Q_CONSTRUCTOR_FUNCTION(turnOffRegexJit)
