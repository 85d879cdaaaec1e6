#include "cli/broker_connection.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "model/settings.h"

namespace busbar::cli {
namespace {

QStringList countsRow(const EntityInfo& entity)
{
    const EntityKind kind = entity.description.kind;
    const EntityCounts& counts = entity.counts;
    const auto cell = [](bool applies, qint64 count) { return applies ? QString::number(count) : QString("-"); };
    return {entity.description.address.path(),
            kindName(kind),
            cell(kind != EntityKind::Topic, counts.active),
            cell(kind != EntityKind::Subscription, counts.scheduled),
            cell(kind != EntityKind::Topic, counts.deadLetters + counts.transferDeadLetters),
            cell(kind == EntityKind::Topic, counts.unmatched)};
}

ExitStatus runList(const Arguments& arguments)
{
    printList(arguments, BrokerConnection(arguments).ask<std::vector<EntityInfo>>(&client::Namespace::entities),
              {"ENTITY", "KIND", "ACTIVE", "SCHEDULED", "DEAD LETTERS", "UNMATCHED"}, countsRow,
              "The broker has no entities. Make some with 'busbar create' or 'busbar topology apply'.");
    return ExitStatus::Success;
}

QString settingNames(EntityKind kind)
{
    QStringList names;
    std::ranges::transform(settingsOf(kind), std::back_inserter(names), &Setting::key);
    return names.join(", ");
}

/// `lockDuration=30s`
void changeSetting(EntityDescription& entity, const QString& assignment)
{
    const qsizetype equals = assignment.indexOf('=');
    const QString name = assignment.left(equals);
    const std::optional<Setting> setting = findSetting(entity.kind, name);
    if (!setting) {
        throw UsageError(QString("'%1' is not one of %2.").arg(name, settingNames(entity.kind)));
    }
    if (equals < 0) {
        throw UsageError(QString("Write it as %1=VALUE.").arg(name));
    }
    setting->setText(entity.settings, assignment.sliced(equals + 1));
    setting->validate(entity.settings);
}

Address wholeEntityOf(const Arguments& arguments)
{
    Address address = entityOf(arguments);
    if (address.subQueue != SubQueue::Main) {
        throw UsageError("Dead letters come and go with their entity. 'busbar purge' deletes them.");
    }
    return address;
}

/// With neither option it is `$Default`, which takes everything.
Rule firstRuleOf(const Arguments& arguments, const QString& name)
{
    if (!arguments.has("--filter") && !arguments.has("--action")) {
        return Rule::matchAll();
    }
    Rule rule{name, SqlExpression{arguments.read("--filter", someWords).value_or("1=1")}};
    if (const std::optional<QString> action = arguments.read("--action", someWords)) {
        rule.action = SqlExpression{*action};
    }
    return rule;
}

ExitStatus runCreate(EntityKind kind, const Arguments& arguments)
{
    EntityDescription entity{kind, wholeEntityOf(arguments)};
    if (entity.address.isSubscription() != (kind == EntityKind::Subscription)) {
        throw UsageError("A subscription, and nothing else, is written TOPIC/subscriptions/NAME.");
    }
    if (kind == EntityKind::Subscription) {
        entity.rules = {firstRuleOf(arguments, entity.address.subscription)};
    }
    for (const QString& assignment : arguments.all("--set")) {
        try {
            changeSetting(entity, assignment);
        } catch (const Error& error) {
            throw UsageError(error.within("--set").message());
        }
    }
    const auto created = BrokerConnection(arguments).ask<EntityInfo>(&client::Namespace::create, entity);
    printAnswer(arguments, toJson(created), QString("Created the %1 %2.").arg(kindName(kind), entity.address.path()));
    return ExitStatus::Success;
}

Command createKindCommand(EntityKind kind, const QString& nameHelp, const QStringList& examples,
                          const std::vector<Option>& own = {})
{
    const Option set{"--set", "NAME=VALUE", "A setting (default: Azure's)", Option::Use::Repeated};
    return {
        .name = kindName(kind),
        .summary = "Create a " + kindName(kind),
        .details = "Settings: " + settingNames(kind) + '.',
        .examples = examples,
        .options = withClientOptions(joined({{entityOption(nameHelp), set}, own})),
        .run = std::bind_front(runCreate, kind),
    };
}

ExitStatus runDelete(const Arguments& arguments)
{
    const Address address = wholeEntityOf(arguments);
    BrokerConnection broker(arguments);
    const auto entity = broker.ask<EntityInfo>(&client::Namespace::entity, address);
    const QString kind = kindName(entity.description.kind);
    const EntityCounts& counts = entity.counts;
    const qint64 messages = counts.active + counts.scheduled + counts.deadLetters + counts.transferDeadLetters;
    if (messages + counts.subscriptions > 0 && !arguments.has("--force")) {
        throw Error(ErrorKind::NotAllowed,
                    QString("The %1 %2 has %3. Pass --force to delete it with all that it holds.")
                        .arg(kind, address.path(),
                             counts.subscriptions > 0 ? counted(counts.subscriptions, "subscription")
                                                      : counted(messages, "message")));
    }
    broker.ask(&client::Namespace::remove, address);
    printAnswer(arguments, {{"removed", toJson(address)}}, QString("Deleted the %1 %2.").arg(kind, address.path()));
    return ExitStatus::Success;
}

} // namespace

Command listCommand()
{
    return {
        .name = "list",
        .summary = "Show every entity with its counts",
        .details =
            "UNMATCHED counts a topic's messages that no subscription's rules matched since the broker started.\n"
            "With --json, each entity is one line, with its settings and rules.",
        .examples = {"busbar list"},
        .options = withClientOptions({}),
        .run = runList,
    };
}

Command createCommand()
{
    return {
        .name = "create",
        .summary = "Create a queue, topic or subscription",
        .details = "'busbar topology apply' creates many from a file, and changes those that exist.",
        .examples = {"busbar create queue invoices"},
        .subcommands =
            {
                createKindCommand(EntityKind::Queue, "Its name",
                                  {"busbar create queue invoices",
                                   "busbar create queue chats --set requiresSession=true --set lockDuration=30s"}),
                createKindCommand(EntityKind::Topic, "Its name", {"busbar create topic orders"}),
                createKindCommand(
                    EntityKind::Subscription, "TOPIC/subscriptions/NAME",
                    {"busbar create subscription orders/subscriptions/billing --filter \"region = 'EU'\""},
                    {{"--filter", "SQL", "Its rule's filter (default: every message)"},
                     {"--action", "SQL", "Its rule's action"}}),
            },
    };
}

Command deleteCommand()
{
    return {
        .name = "delete",
        .summary = "Delete a queue, topic or subscription",
        .examples = {"busbar delete orders/subscriptions/billing --force"},
        .options = withClientOptions({entityOption("A queue, topic or subscription"),
                                      {"--force", {}, "Even if it has messages or subscriptions, which go with it"}}),
        .run = runDelete,
    };
}

} // namespace busbar::cli
