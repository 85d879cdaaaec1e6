#include "atom/entity_description.h"

#include "atom/envelope.h"
#include "atom/rule_description.h"
#include "model/error.h"
#include "model/settings.h"

namespace busbar::atom {
namespace {

struct Layout {
    EntityKind kind;
    const char* name;
    const char* elements; ///< Azure ignores a setting that a client sends out of this order.
};

constexpr std::array layouts{
    Layout{EntityKind::Queue, "QueueDescription",
           "LockDuration MaxSizeInMegabytes RequiresDuplicateDetection RequiresSession DefaultMessageTimeToLive "
           "DeadLetteringOnMessageExpiration DuplicateDetectionHistoryTimeWindow MaxDeliveryCount "
           "EnableBatchedOperations SizeInBytes MessageCount IsAnonymousAccessible AuthorizationRules Status ForwardTo "
           "CreatedAt UpdatedAt AccessedAt UserMetadata SupportOrdering CountDetails AutoDeleteOnIdle "
           "EnablePartitioning ForwardDeadLetteredMessagesTo EntityAvailabilityStatus EnableExpress "
           "MaxMessageSizeInKilobytes"},
    Layout{EntityKind::Topic, "TopicDescription",
           "DefaultMessageTimeToLive MaxSizeInMegabytes RequiresDuplicateDetection DuplicateDetectionHistoryTimeWindow "
           "EnableBatchedOperations SizeInBytes FilteringMessagesBeforePublishing IsAnonymousAccessible "
           "AuthorizationRules Status CreatedAt UpdatedAt AccessedAt UserMetadata SupportOrdering CountDetails "
           "SubscriptionCount AutoDeleteOnIdle EnablePartitioning EntityAvailabilityStatus "
           "EnableSubscriptionPartitioning EnableExpress MaxMessageSizeInKilobytes SqlFilterCount "
           "CorrelationFilterCount"},
    Layout{EntityKind::Subscription, "SubscriptionDescription",
           "LockDuration RequiresSession DefaultMessageTimeToLive DeadLetteringOnMessageExpiration "
           "DeadLetteringOnFilterEvaluationExceptions DefaultRuleDescription MessageCount MaxDeliveryCount "
           "EnableBatchedOperations Status ForwardTo CreatedAt UpdatedAt AccessedAt UserMetadata CountDetails "
           "ForwardDeadLetteredMessagesTo "
           "AutoDeleteOnIdle EntityAvailabilityStatus IsClientAffine"},
};

constexpr std::array rightNames{std::pair{Right::Manage, "Manage"}, std::pair{Right::Send, "Send"},
                                std::pair{Right::Listen, "Listen"}};

Element policiesElement(const std::vector<AccessPolicy>& policies)
{
    Element list{"AuthorizationRules"};
    for (const AccessPolicy& policy : policies) {
        Element rights{"Rights"};
        for (const auto& [right, name] : rightNames) {
            if (policy.rights.testFlag(right)) {
                rights.add("AccessRights", name);
            }
        }
        list.add({"AuthorizationRule",
                  {},
                  {{"i:type", "SharedAccessAuthorizationRule"}},
                  {{"ClaimType", "SharedAccessKey"},
                   {"ClaimValue", "None"},
                   rights,
                   {"KeyName", policy.name},
                   {"PrimaryKey", policy.primaryKey},
                   {"SecondaryKey", policy.secondaryKey}}});
    }
    return list;
}

Right readRight(const QString& text)
{
    for (const auto& [right, name] : rightNames) {
        if (text.compare(name, Qt::CaseInsensitive) == 0) {
            return right;
        }
    }
    throw Error(ErrorKind::InvalidArgument, QString("A right is Manage, Send or Listen, not '%1'.").arg(text));
}

AccessPolicy readPolicy(const Element& rule)
{
    const auto text = [&](QStringView name) { return rule.textOf(name).value_or("").trimmed(); };
    AccessPolicy policy{text(u"KeyName"), {}, text(u"PrimaryKey"), text(u"SecondaryKey")};
    if (const Element* rights = rule.find(u"Rights")) {
        for (const Element& right : rights->children) {
            policy.rights |= readRight(right.text.trimmed());
        }
    }
    return policy;
}

/// The JavaScript SDK takes no other prefix, and no other attribute.
Element countDetails(const EntityCounts& counts)
{
    Element details{
        "CountDetails", {}, {{"xmlns:d2p1", "http://schemas.microsoft.com/netservices/2011/06/servicebus"}}};
    details.add("d2p1:ActiveMessageCount", QString::number(counts.active));
    details.add("d2p1:DeadLetterMessageCount", QString::number(counts.deadLetters));
    details.add("d2p1:ScheduledMessageCount", QString::number(counts.scheduled));
    details.add("d2p1:TransferMessageCount", "0");
    details.add("d2p1:TransferDeadLetterMessageCount", QString::number(counts.transferDeadLetters));
    return details;
}

/// Every element that is not a setting, for any kind of entity.
Element factsOf(const EntityInfo& info, const Detail& detail)
{
    const EntityDescription& entity = info.description;
    const EntityCounts& counts = info.counts;
    Element facts;
    facts.add("SizeInBytes", QString::number(counts.bytes));
    facts.add("MessageCount",
              QString::number(counts.active + counts.scheduled + counts.deadLetters + counts.transferDeadLetters));
    facts.add(policiesElement(entity.accessPolicies));
    facts.add("CreatedAt", isoTime(info.createdAt));
    facts.add("UpdatedAt", isoTime(info.updatedAt));
    facts.add("EntityAvailabilityStatus", "Available");
    for (const char* name :
         {"IsAnonymousAccessible", "FilteringMessagesBeforePublishing", "EnableSubscriptionPartitioning"}) {
        facts.add(name, "false");
    }
    if (entity.kind == EntityKind::Queue) {
        facts.add("SupportOrdering", entity.settings.enablePartitioning ? "false" : "true");
    }
    if (detail.activity || entity.kind == EntityKind::Subscription) {
        facts.add("AccessedAt", info.accessedAt ? isoTime(*info.accessedAt) : "0001-01-01T00:00:00Z");
    }
    if (detail.activity) {
        facts.add(countDetails(counts));
        facts.add("SubscriptionCount", QString::number(counts.subscriptions));
    }
    if (detail.since2021) {
        facts.add("IsClientAffine", "false");
    }
    if (detail.filterCounts) {
        facts.add("SqlFilterCount", QString::number(detail.filterCounts->sql));
        facts.add("CorrelationFilterCount", QString::number(detail.filterCounts->correlation));
    }
    return facts;
}

void addSettings(Element& elements, const EntityDescription& entity, const Detail& detail)
{
    for (const Setting& setting : settingsOf(entity.kind)) {
        const auto* duration = std::get_if<Duration EntitySettings::*>(&setting.member);
        const QString text = duration ? isoDuration(entity.settings.**duration) : setting.text(entity.settings);
        const bool isTooNew =
            !detail.since2021 && setting.member == Setting::Member(&EntitySettings::maxMessageSizeInKilobytes);
        if (!text.isEmpty() && !isTooNew) {
            elements.add(setting.azureName(), text);
        }
    }
}

EntitySettings readSettings(EntityKind kind, const Element& description)
{
    EntitySettings settings;
    for (const Setting& setting : settingsOf(kind)) {
        const QString text = description.textOf(setting.azureName()).value_or("");
        if (setting.trait != Setting::BusbarOnly && !text.trimmed().isEmpty()) {
            setting.setText(settings, text);
        }
    }
    return settings;
}

EntityKind kindDescribedBy(const Element& description)
{
    for (const Layout& layout : layouts) {
        if (description.name == layout.name) {
            return layout.kind;
        }
    }
    throw Error(
        ErrorKind::InvalidArgument,
        QString("'%1' is not a QueueDescription, TopicDescription or SubscriptionDescription.").arg(description.name));
}

Element inAzuresOrder(EntityKind kind, const Element& available)
{
    const Layout& layout = *std::ranges::find(layouts, kind, &Layout::kind);
    Element description = descriptionElement(layout.name);
    for (const QString& name : QString(layout.elements).split(' ')) {
        if (const Element* element = available.find(name)) {
            description.add(*element);
        }
    }
    return description;
}

} // namespace

Element entityDescription(const EntityInfo& info, const Detail& detail)
{
    Element available = factsOf(info, detail);
    addSettings(available, info.description, detail);
    return inAzuresOrder(info.description.kind, available);
}

Element entityRequest(const EntityDescription& entity, const Rule* firstRule)
{
    // The cheaper tiers refuse a message size, and an unlimited time, where they take the absence of one.
    Element available;
    const bool statesSize = entity.settings.maxMessageSizeInKilobytes != EntitySettings().maxMessageSizeInKilobytes;
    addSettings(available, entity, {.since2021 = statesSize});
    std::erase_if(available.children, [](const Element& element) {
        return element.name != "UserMetadata" && element.text == isoDuration(never);
    });
    available.add(policiesElement(entity.accessPolicies));
    if (firstRule) {
        Element rule = ruleRequest(*firstRule);
        rule.name = "DefaultRuleDescription";
        available.add(std::move(rule));
    }
    return inAzuresOrder(entity.kind, available);
}

EntityDescription readEntity(const Element& description)
{
    EntityDescription entity;
    entity.kind = kindDescribedBy(description);
    entity.settings = readSettings(entity.kind, description);
    if (entity.kind == EntityKind::Subscription) {
        const Element* rule = description.find(u"DefaultRuleDescription");
        entity.rules = {rule ? readRule(*rule) : Rule::matchAll()};
    } else if (const Element* policies = description.find(u"AuthorizationRules")) {
        std::ranges::transform(policies->children, std::back_inserter(entity.accessPolicies), readPolicy);
    }
    return entity;
}

Element namespaceDescription(const QString& name, Time createdAt)
{
    Element description = descriptionElement("NamespaceInfo");
    description.add("CreatedTime", isoTime(createdAt));
    description.add("MessagingSKU", "Standard");
    description.add("ModifiedTime", isoTime(createdAt));
    description.add("Name", name);
    description.add("NamespaceType", "Messaging");
    return description;
}

} // namespace busbar::atom
