#include "cli/messages/send_totals.h"

#include "cli/broker_connection.h"
#include "cli/console.h"

namespace busbar::cli {
namespace {

void printSendTotals(const Arguments& arguments, const Address& target, const client::SendTotals& totals)
{
    if (arguments.has("--json")) {
        printJsonLine({{"count", totals.sent},
                       {"duplicates", totals.duplicates},
                       {"unmatched", totals.unmatched},
                       {"dropped", totals.dropped}});
        return;
    }
    printLine(QString(totals.restored ? "Restored %1 in %2." : "Sent %1 to %2.")
                  .arg(counted(totals.sent, "message"), target.path()));
    if (totals.duplicates > 0) {
        printWarning(QString("Duplicate detection dropped %1 of them.").arg(totals.duplicates));
    }
    if (totals.dropped > 0) {
        printWarning(QString("No subscription's rules matched %1 of them, which the topic dropped, as Azure does.")
                         .arg(totals.dropped));
    } else if (totals.unmatched > 0) {
        printNote(QString("No subscription's rules matched %1 of them, which went to the topic's catch-all.")
                      .arg(totals.unmatched));
    }
}

} // namespace

ExitStatus sendAndPrintTotals(const Arguments& arguments, const Address& target, const BulkSend& start)
{
    BrokerConnection broker(arguments);
    printSendTotals(arguments, target,
                    broker.work<client::SendTotals>(std::bind_front(start, std::ref(broker.space()))));
    if (broker.wasInterrupted()) {
        printNote("Stopped early.");
    }
    return broker.wasInterrupted() ? ExitStatus::Failure : ExitStatus::Success;
}

} // namespace busbar::cli
