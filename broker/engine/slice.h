#pragma once

#include "engine/entry.h"
#include "model/background.h"
#include "rules/selection.h"

#include <QThreadPool>

/// One call's share of a long walk through a queue.
namespace busbar::engine {

class Queue;

/// An entry as it was when it was picked.
struct Picked {
    StampedEntry stamped;
    std::optional<Time> lockedUntil;

    qint64 sequenceNumber() const { return stamped.stamp.sequenceNumber; }
};

struct Slice {
    std::vector<Picked> picked;
    Progress progress;
};

/// Stamps entries, which must be in order.
std::vector<Picked> pick(const Queue& queue, const std::vector<qint64>& sequenceNumbers);

/// The next entries that meet those conditions of the selection that an entry can answer without its bytes.
/// With `willRead`, there are no more of them than may be read at once.
Slice nextSlice(const Queue& queue, const MessageSelection& selection, const std::optional<NumberRange>& rest,
                bool willRead);

/// For the other conditions. Throws Error for an invalid filter.
rules::ContentMatcher matcherFor(const Queue& queue, MessageSelection selection);

/// Reads the entries' messages, and answers with what `work` makes of them on another thread.
template <typename T>
void digest(Storage& storage, QObject* context, const std::vector<Picked>& picked,
            const std::function<T(const std::vector<Delivery>&)>& work, Reply<T> reply)
{
    std::vector<StampedEntry> entries;
    entries.reserve(picked.size());
    for (const Picked& one : picked) {
        entries.push_back(one.stamped);
    }
    const auto compute = [=](const Result<std::vector<Delivery>>& read) {
        computeInBackground<T>(
            *QThreadPool::globalInstance(), context, [work, read] { return work(read.value()); }, reply);
    };
    readMessages(storage, context, std::move(entries), {context, compute});
}

BrowsedMessage browsed(const Picked& picked, ReceivedMessage received, std::optional<qint64> bodyLimit);

} // namespace busbar::engine
