#pragma once

#include "engine/delivery.h"
#include "engine/storage.h"

namespace busbar::engine {

inline bool isAvailable(const Entry& entry)
{
    return entry.state == MessageState::Active && !entry.locked;
}

inline bool hasOwnHead(const Entry& entry)
{
    return entry.details && entry.details->head.chunk != 0;
}

inline bool isAmended(const Entry& entry)
{
    return entry.details && (entry.details->resubmitted || !entry.details->amendments.empty());
}

inline qint64 sizeOf(const Entry& entry)
{
    return qint64{entry.payload.size} + (entry.details ? entry.details->head.size : 0);
}

inline std::optional<QString> sessionIdOf(const Entry& entry)
{
    return entry.details ? entry.details->sessionId : std::nullopt;
}

/// Gives the entry details of its own, to be changed at once.
EntryDetails& editDetails(Entry& entry);

void amend(Entry& entry, const Properties& properties);

/// Throws Error if a client's properties would make the entry too large: memory holds them while it lives.
void checkAmendment(Entry entry, const Properties& properties);

Properties deadLetterProperties(const QString& reason, const QString& description);
QString deadLetterText(const Entry& entry, QStringView property); ///< Empty if dead-lettering did not set it.

/// Adds where the entry's bytes are: one place, or two if it has its own head.
void appendPayloads(std::vector<PayloadRef>& payloads, const Entry& entry);

/// The message as it now reads, if its bytes are in memory.
std::optional<EncodedMessage> cachedMessage(Storage& storage, const Entry& entry);

struct StampedEntry {
    Entry entry;
    Stamp stamp;
};

/// Reads the entries' messages. Call it in the turn in which the entries were taken from their queue.
void readMessages(Storage& storage, QObject* context, std::vector<StampedEntry> entries,
                  Reply<std::vector<Delivery>> reply);

} // namespace busbar::engine
