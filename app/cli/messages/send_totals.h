#pragma once

#include "cli/command.h"
#include "client/bulk_send.h"

namespace busbar::cli {

/// Says how many messages went, and warns of those that the broker dropped.
void printSendTotals(const Arguments& arguments, const Address& target, const client::SendTotals& totals);

} // namespace busbar::cli
