#pragma once

#include "client/bulk_send.h"
#include "model/browsing.h"

/// Messages in JSON Lines files: one a line, in the control API's form, which loses nothing. Both directions hold
/// only a slice in memory, and leave the files to workers.
namespace busbar::client {

/// Answers how many were written; progress is in messages examined. The file is replaced whole, or not at all: after
/// a cancel it is as it was, and the answer is 0.
void exportMessages(Namespace& space, const Address& source, const MessageSelection& selection, const QString& path,
                    Job& job, Reply<qint64> reply);

enum class ImportMode {
    Restore, ///< As MessageTools::restore(). A topic, or a namespace that cannot restore, is sent them instead.
    Send,    ///< As new messages, so rules and duplicate detection run.
};

/// Checks the whole file first, so that one with a bad line imports nothing. Progress is in messages.
void importMessages(Namespace& space, const Address& target, const QString& path, ImportMode mode, Job& job,
                    Reply<SendTotals> reply);

} // namespace busbar::client
