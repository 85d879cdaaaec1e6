#pragma once

#include "cli/command.h"

namespace busbar::cli {

Command serveCommand();
Command listCommand();
Command createCommand();
Command deleteCommand();
Command sendCommand();
Command peekCommand();
Command receiveCommand();
Command searchCommand();
Command deadLettersCommand();
Command resubmitCommand();
Command purgeCommand();
Command messagesCommand();
Command exportMessagesCommand();
Command importMessagesCommand();
Command sessionsCommand();
Command traceCommand();
Command activityCommand();
Command clientsCommand();
Command requestsCommand();
Command clockCommand();
Command faultCommand();
Command resetCommand();
Command keysCommand();
Command topologyCommand();
Command rulesCommand();
Command flowsCommand();

} // namespace busbar::cli
