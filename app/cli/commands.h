#pragma once

#include "cli/command.h"

namespace busbar::cli {

Command serveCommand();
Command listCommand();
Command sendCommand();
Command peekCommand();
Command receiveCommand();
Command resubmitCommand();
Command purgeCommand();
Command clockCommand();
Command keysCommand();
Command topologyCommand();
Command rulesCommand();

} // namespace busbar::cli
