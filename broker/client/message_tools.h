#pragma once

#include "client/job.h"
#include "model/message_actions.h"
#include "model/result.h"

namespace busbar::client {

/// Finding messages and acting on them, without being their receiver. `source` is a queue, a subscription, a
/// dead-letter queue or, for its scheduled messages, a topic. Namespace::whyNot() says which calls will be refused.
class MessageTools {
public:
    virtual ~MessageTools() = default;

    virtual void browse(const Address& source, const BrowseRequest& request, Reply<BrowsePage> reply) = 0;

    /// One slice; see Progress.
    virtual void search(const Address& source, const SearchRequest& request, Reply<SearchSlice> reply) = 0;

    /// One slice. A dry run's report says where each message would go, and why one would be kept.
    virtual void act(const Address& source, const ActionRequest& request, Reply<ActionReport> reply) = 0;

    /// Every slice, with progress in messages examined. After a cancel the report has a `progress.rest`.
    /// An error says how many messages had been done.
    virtual void actOnAll(const Address& source, const ActionRequest& request, Job& job, Reply<ActionReport> reply);

    /// What users must be told first if the action may lock messages that it does not act on; otherwise empty.
    virtual QString lockWarning(const Address& /*source*/, const ActionRequest& /*request*/) const { return {}; }

    /// Puts exported messages straight into a queue, a subscription or their dead letters, all or none, with their
    /// states and delivery counts. Needs Capability::Restore.
    virtual void restore(const Address& target, const std::vector<ReceivedMessage>& messages, Reply<> reply) = 0;

    /// Largest first.
    virtual void deadLetterGroups(const Address& source, Reply<std::vector<DeadLetterGroup>> reply) = 0;

    /// In id order, without their states; at most 1,000 a call.
    virtual void sessions(const Address& source, const std::optional<QString>& afterId, int count,
                          Reply<std::vector<SessionInfo>> reply) = 0;
    virtual void session(const Address& source, const QString& id, Reply<SessionInfo> reply) = 0;

    /// Without a value, clears it.
    virtual void setSessionState(const Address& source, const QString& id, const std::optional<QByteArray>& state,
                                 Reply<> reply) = 0;

    /// Its holder loses the lock, and its messages are unlocked without counting a delivery.
    virtual void releaseSession(const Address& source, const QString& id, Reply<> reply) = 0;
};

} // namespace busbar::client
