#pragma once

#include <QString>

#include <chrono>
#include <functional>

namespace busbar::test {

/// Does what a user would, runs the event loop until `done`, lets it settle, and prints a row: the time until `done`
/// and the longest that the loop went without turning, on the wall clock and in this thread's processor time.
/// Throws Error if it is never done.
void measureStalls(const QString& title, const std::function<void()>& act, const std::function<bool()>& done);

/// The same for so long.
void measureStalls(const QString& title, const std::function<void()>& act, std::chrono::milliseconds length);

void printStallHeadings();

} // namespace busbar::test
