#pragma once

#include "cli/command.h"
#include "model/message.h"

namespace busbar::cli {

/// `--property`, and an option for each text field, such as `--subject`.
std::vector<Option> messageFieldOptions();

/// A message with what those options gave.
Message messageFieldsOf(const Arguments& arguments);

} // namespace busbar::cli
