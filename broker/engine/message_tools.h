#pragma once

#include "model/message_actions.h"
#include "model/result.h"

namespace busbar::engine {

class Catalog;

/// What an operator does with stored messages, beside their senders and receivers. `source` is a queue, a subscription,
/// a dead-letter queue or, for its scheduled messages, a topic. A call throws Error for a wrong request; its reply
/// comes from the event loop.
class MessageTools : public QObject {
public:
    explicit MessageTools(Catalog& catalog) : m_catalog(catalog) {}

    void browse(const Address& source, const BrowseRequest& request, Reply<BrowsePage> reply);
    void search(const Address& source, const SearchRequest& request, Reply<SearchSlice> reply);
    void act(const Address& source, const ActionRequest& request, Reply<ActionReport> reply);

    /// Puts exported messages straight into a queue, a subscription or their dead letters, all or none, with their
    /// states, delivery counts and dead-letter markers, under new sequence numbers. No rule or duplicate detection
    /// runs.
    std::vector<qint64> restore(const Address& target, const std::vector<ReceivedMessage>& messages);

    /// Largest first, and at most 1,000.
    void deadLetterGroups(const Address& source, Reply<std::vector<DeadLetterGroup>> reply);

    /// Those with messages, state or a holder, in id order; at most 1,000 a call.
    std::vector<SessionInfo> sessions(const Address& source, const std::optional<QString>& afterId, qint64 count) const;
    SessionInfo session(const Address& source, const QString& id) const; ///< With its state.

    /// Its holder loses the lock, and its messages are unlocked without counting a delivery.
    void releaseSession(const Address& source, const QString& id);
    void setSessionState(const Address& source, const QString& id, std::optional<QByteArray> state);

private:
    Catalog& m_catalog;
};

} // namespace busbar::engine
