#pragma once

#include "cli/command.h"
#include "model/message.h"

namespace busbar::cli {

/// `--property`, and an option for each text field, such as `--subject`.
std::vector<Option> messageFieldOptions();

/// The message, with what those options gave in place of its own.
Message messageFieldsOf(const Arguments& arguments, Message message = {});

/// Points out `-p total=250`, which is text although it looks like a number.
void noteNumbersGivenAsText(const Arguments& arguments);

/// The one message that a file holds in its JSON form; `-` is standard input. Throws Error.
Message messageInFile(const QString& path);

} // namespace busbar::cli
