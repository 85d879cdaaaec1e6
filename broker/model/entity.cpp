#include "model/entity.h"

#include "model/error.h"
#include "model/settings.h"

#include <QRegularExpression>
#include <QSet>

namespace busbar {
namespace {

constexpr std::size_t maxAccessPolicies = 12;
constexpr std::size_t maxRuleValues = 1000;

[[noreturn]] void refuse(const QString& message)
{
    throw Error(ErrorKind::InvalidArgument, message);
}

void validateName(const EntityDescription& entity)
{
    static const QRegularExpression path(R"(\A(?=.{1,260}\z)(?!.*//)(?!.*/\.+/)[A-Za-z0-9]([\w./-]*[A-Za-z0-9])?\z)");
    static const QRegularExpression segment(R"(\A(?!\.+\z)[\w.-]{1,50}\z)");

    const Address& address = entity.address;
    if (!path.match(address.name).hasMatch()) {
        refuse(QString("'%1' is not a valid name. Use up to 260 letters, digits, '.', '-', '_' and '/', with a letter "
                       "or digit at each end.")
                   .arg(address.name));
    }
    if (Address::parse(address.name).isSubscription() || address.subQueue != SubQueue::Main ||
        (entity.kind != EntityKind::Subscription && address.isSubscription())) {
        refuse(QString("'%1' is not a valid name: it reads as a part of another entity.").arg(address.path()));
    }
    if (entity.kind == EntityKind::Subscription && !segment.match(address.subscription).hasMatch()) {
        refuse(QString("'%1' is not a valid subscription name. Use up to 50 letters, digits, '.', '-' and '_'.")
                   .arg(address.subscription));
    }
}

template <typename Item>
void requireUniqueNames(const std::vector<Item>& items, const char* what)
{
    QSet<QString> names;
    for (const Item& item : items) {
        if (names.contains(item.name.toLower())) {
            throw Error(ErrorKind::EntityExists, QString("The %1 '%2' already exists.").arg(what, item.name));
        }
        names.insert(item.name.toLower());
    }
}

/// The PubSub API's `{subscription}-{yyyyMMddHHmm}`, which may be longer than any other rule's name.
bool isPubSubRuleName(const Address& subscription, const QString& name)
{
    static const QRegularExpression stamped(R"(\A(.*)-\d{12}\z)");
    return subscription.topic() == Address{"PubSubRouter"} &&
           stamped.match(name).captured(1).compare(subscription.subscription, Qt::CaseInsensitive) == 0;
}

void validateRuleNames(const Address& subscription, const std::vector<Rule>& rules)
{
    static const QRegularExpression name(R"(\A(?=.*\S)[^/\\@?#*\x00-\x1f]{1,50}\z)");
    for (const Rule& rule : rules) {
        if (!name.match(rule.name).hasMatch() && !isPubSubRuleName(subscription, rule.name)) {
            refuse(QString("'%1' is not a valid rule name. Use 1 to 50 characters, none of them / \\ @ ? # *.")
                       .arg(rule.name));
        }
    }
    requireUniqueNames(rules, "rule");
}

/// The store and topology files keep them in a JSON object, which must be able to hold them all.
void validateRuleValues(const Rule& rule, const Properties& values)
{
    if (values.size() > maxRuleValues) {
        refuse(QString("The rule '%1' has more than %2 properties or parameters.")
                   .arg(rule.name, QString::number(maxRuleValues)));
    }
    QSet<QString> names;
    for (const Property& value : values) {
        if (names.contains(value.name)) {
            refuse(QString("The rule '%1' gives '%2' twice.").arg(rule.name, value.name.left(100)));
        }
        names.insert(value.name);
    }
}

void validateRuleValues(const Rule& rule)
{
    const auto* sql = std::get_if<SqlExpression>(&rule.filter);
    validateRuleValues(rule, sql ? sql->parameters : std::get<CorrelationFilter>(rule.filter).pattern.properties);
    if (rule.action) {
        validateRuleValues(rule, rule.action->parameters);
    }
}

void validatePolicies(const std::vector<AccessPolicy>& policies)
{
    static const QRegularExpression name(R"(\A[\w.-]{1,256}\z)");
    if (policies.size() > maxAccessPolicies) {
        throw Error(ErrorKind::QuotaExceeded,
                    QString("An entity has at most %1 access policies.").arg(maxAccessPolicies));
    }
    for (const AccessPolicy& policy : policies) {
        if (!name.match(policy.name).hasMatch()) {
            refuse(QString("'%1' is not a valid policy name. Use letters, digits, '.', '-' and '_'.").arg(policy.name));
        }
        if (!policy.rights || policy.primaryKey.isEmpty()) {
            refuse(QString("The access policy '%1' needs a right and a primary key.").arg(policy.name));
        }
        if (policy.rights.testFlag(Right::Manage) && !policy.rights.testFlags(Right::Send | Right::Listen)) {
            refuse(QString("The access policy '%1' has Manage, so it needs Send and Listen too.").arg(policy.name));
        }
    }
    requireUniqueNames(policies, "access policy");
}

void validateSettings(const EntityDescription& entity)
{
    const EntitySettings& settings = entity.settings;
    for (const Setting& setting : settingsOf(entity.kind)) {
        setting.validate(settings);
    }
    for (const QString& forward : {settings.forwardTo, settings.forwardDeadLetteredMessagesTo}) {
        const Address target = Address::parse(forward);
        if (!forward.isEmpty() && (target.isSubscription() || target.subQueue != SubQueue::Main)) {
            refuse(QString("Messages can be forwarded to a queue or topic only, not to '%1'.").arg(forward));
        }
        if (target == entity.address) {
            refuse("An entity cannot forward to itself.");
        }
    }
    if (settings.requiresSession && !settings.forwardTo.isEmpty()) {
        refuse("An entity that requires sessions cannot forward its messages.");
    }
    if (settings.unmatchedMessages == UnmatchedPolicy::CatchAll && settings.catchAllSubscription.isEmpty()) {
        refuse("Name the catch-all subscription that receives unmatched messages.");
    }
}

} // namespace

QString kindName(EntityKind kind)
{
    if (kind == EntityKind::Subscription) {
        return "subscription";
    }
    return kind == EntityKind::Topic ? "topic" : "queue";
}

QString describe(const EntityDescription& entity)
{
    return QString("%1 '%2'").arg(kindName(entity.kind), entity.address.path());
}

void validate(const EntityDescription& entity)
{
    validateName(entity);
    validateSettings(entity);
    if ((entity.kind != EntityKind::Subscription && !entity.rules.empty()) ||
        (entity.kind != EntityKind::Topic && !entity.ruleTests.empty()) ||
        (entity.kind == EntityKind::Subscription && !entity.accessPolicies.empty())) {
        refuse("Rules belong to subscriptions, rule tests to topics, and access policies to queues and topics.");
    }
    validateRuleNames(entity.address, entity.rules);
    for (const Rule& rule : entity.rules) {
        validateRuleValues(rule);
    }
    requireUniqueNames(entity.ruleTests, "rule test");
    validatePolicies(entity.accessPolicies);
}

} // namespace busbar
