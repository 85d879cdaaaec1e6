#pragma once

#include "cli/command.h"
#include "model/message_actions.h"

namespace busbar::cli {

/// `--dry-run`, `--break-locks` and `--lock-others`.
std::vector<Option> actingOptions();

/// Does what those options and the request say, and reports it. A message that was kept makes it a failure.
/// Messages that are chosen by their numbers alone are done all or none.
ExitStatus actAndReport(const Arguments& arguments, const Address& source, ActionRequest request);

} // namespace busbar::cli
