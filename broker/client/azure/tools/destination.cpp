#include "client/azure/tools/destination.h"

#include "client/namespace.h"
#include "model/message_codec.h"

namespace busbar::client::azure {

Destination::Destination(const std::vector<EntityInfo>& family, const std::optional<Address>& mustReach)
    : m_entity(family.front().description), m_mustReach(mustReach),
      m_rules(rules::TopicRules::of(m_entity, topologyOf(family).entities))
{
    for (const EntityInfo& info : family) {
        m_requiresSession.insert(info.description.address.subscription, info.description.settings.requiresSession);
    }
}

std::vector<Address> Destination::admit(Message& message) const
{
    const EntitySettings& settings = m_entity.settings;
    const QString& name = m_entity.address.name;
    if (settings.requiresDuplicateDetection) {
        message.messageId = QUuid::createUuid().toString(QUuid::Id128);
    }
    if (const qint64 limit = settings.maxMessageSizeInKilobytes * 1024; encode(message).size() > limit) {
        throw Error(ErrorKind::MessageTooLarge,
                    QString("It is larger than the %1 bytes that '%2' takes.").arg(limit).arg(name));
    }
    if (settings.requiresSession && !message.sessionId) {
        throw Error(ErrorKind::NotAllowed, QString("It has no session id, which '%1' requires.").arg(name));
    }
    if (m_entity.kind == EntityKind::Queue) {
        return {m_entity.address};
    }

    std::vector<Address> reached = subscriptionsReached(message);
    if (m_mustReach && std::ranges::count(reached, *m_mustReach) == 0) {
        const bool diesAgain = std::ranges::count(reached, m_mustReach->deadLetters()) > 0;
        throw Error(ErrorKind::NoMatchingSubscription, QString(diesAgain ? "'%1' would dead-letter the copy at once."
                                                                         : "The rules of '%1' would not take the copy.")
                                                           .arg(m_mustReach->path()));
    }
    if (std::ranges::count(reached, SubQueue::Main, &Address::subQueue) == 0) {
        throw Error(ErrorKind::NoMatchingSubscription,
                    QString("It would reach nobody: no subscription of '%1' takes it.").arg(name));
    }
    return reached;
}

std::vector<Address> Destination::subscriptionsReached(const Message& message) const
{
    std::vector<Address> reached;
    for (const rules::Copy& copy : m_rules.route(message, m_rules.arrivalOf(message)).copies) {
        const Address subscription{m_entity.address.name, m_rules.subscriptions()[copy.subscription].name};
        const bool lacksSession =
            m_requiresSession.value(subscription.subscription) && !(copy.changed ? *copy.changed : message).sessionId;
        reached.push_back(copy.failure || lacksSession ? subscription.deadLetters() : subscription);
    }
    return reached;
}

} // namespace busbar::client::azure
