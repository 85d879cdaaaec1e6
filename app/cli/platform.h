#pragma once

/// The standard streams, which differ between operating systems.
namespace busbar::cli {

/// Makes standard input and output carry bytes unchanged, and makes a write that reaches nobody fail like any other.
/// Call it before anything opens a file.
void prepareStandardStreams();

bool errorsGoToTerminal();

} // namespace busbar::cli
