#pragma once

#include "cli/command.h"

/// What the program says about its own commands.
namespace busbar::cli {

/// What `--help` prints; `path` is `busbar topology export`. The manual page and the shells' completion are made from
/// this layout, by packaging/linux/describe_commands.py.
QString helpText(const Command& command, const QString& path);

/// Says that the command has no use for this word, and what may have been meant.
QString unknownWordMistake(const Command& command, const QString& word);

} // namespace busbar::cli
