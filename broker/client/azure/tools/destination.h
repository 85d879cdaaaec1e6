#pragma once

#include "rules/topic_rules.h"

#include <QHash>

namespace busbar::client::azure {

/// A queue or topic that messages are about to be sent to. Azure accepts what it then drops, so this works out
/// beforehand, from the entities and their rules, what would become of each message.
class Destination {
public:
    /// `family` is the queue, or the topic and its subscriptions. `mustReach` names a subscription that has to get
    /// the message for the send to be worth making.
    Destination(const std::vector<EntityInfo>& family, const std::optional<Address>& mustReach);

    /// Gives the message a new id where duplicate detection might drop it, and answers where it would arrive.
    /// Throws Error, in a sentence that is the same for all such messages, if it would be refused or lost.
    std::vector<Address> admit(Message& message) const;

private:
    std::vector<Address> subscriptionsReached(const Message& message) const;

    EntityDescription m_entity;
    std::optional<Address> m_mustReach;
    rules::TopicRules m_rules;
    QHash<QString, bool> m_requiresSession; ///< By subscription name.
};

} // namespace busbar::client::azure
