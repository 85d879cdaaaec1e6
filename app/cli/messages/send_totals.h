#pragma once

#include "cli/command.h"
#include "client/bulk_send.h"

namespace busbar::cli {

using BulkSend = std::function<void(client::Namespace&, client::Job&, const Reply<client::SendTotals>&)>;

/// Runs it, says how many messages went, and warns of those that the broker dropped.
ExitStatus sendAndPrintTotals(const Arguments& arguments, const Address& target, const BulkSend& start);

} // namespace busbar::cli
