#pragma once

#include "support/program.h"

#include <functional>

/// Child processes that the system ends when they pass a cap, so that a missing limit fails one test and harms nothing.
namespace busbar::test {

/// For an optimised build. Any other gets ten times the processor time, and one under a sanitizer has no cap on memory.
/// Only Linux enforces them.
struct Caps {
    qint64 memoryMiB = 512; ///< Of heap and threads' stacks.
    int cpuSeconds = 10;
};

/// Call it before the program is started.
void cap(Program& program, Caps caps = {});

/// runBusbar() under caps. Passing one gives the status -1.
ProgramRun runCapped(const QStringList& arguments, const QByteArray& input = {}, Caps caps = {});

/// Runs `work` in a copy of this process, where it may use no other thread. Returns the message of the Error that it
/// throws, `done` if it throws nothing, or `ended by signal N`.
QString outcomeUnderCaps(const std::function<void()>& work, Caps caps = {});

} // namespace busbar::test
