#include "topology/adaptation.h"

#include "model/error.h"
#include "model/settings.h"
#include "rules/catch_all.h"
#include "rules/clauses.h"
#include "rules/printer.h"

#include <QSet>

namespace busbar::topology {
namespace {

bool leavesNothingUnmatched(const rules::TopicRules& topic)
{
    return std::ranges::any_of(topic.activeRules(), [&](rules::RulePlace place) {
        return rules::matchesEverything(*topic.rule(place).filter().tree);
    });
}

void generateCatchAllRule(const EntityDescription& topic, const std::vector<EntityDescription*>& subscriptions,
                          Losses& losses)
{
    const std::vector<const EntityDescription*> readOnly(subscriptions.begin(), subscriptions.end());
    const rules::TopicRules compiled(topic, readOnly);
    if (!compiled.catchAll()) {
        return;
    }
    EntityDescription& catchAll = *subscriptions[*compiled.catchAll()];
    catchAll.rules.clear();
    if (leavesNothingUnmatched(compiled)) {
        losses.note("The catch-all gets no rule, because another subscription takes every message.",
                    describe(catchAll));
    } else if (const rules::CatchAll made = rules::generateCatchAll(compiled, catchAll.address.subscription);
               made.filter) {
        catchAll.rules = {{"catch-all", *made.filter}};
        losses.note("The catch-all becomes a generated rule, which must be made again when the topic's other rules "
                    "change. It dead-letters a message whose property has a type that it cannot compare.",
                    describe(catchAll));
    } else {
        losses.gap(describe(catchAll), "No rule can stand in for the catch-all. " + made.obstacle);
    }
}

void dropUnmatchedPolicies(Topology& topology, Losses& losses)
{
    std::map<QString, std::vector<EntityDescription*>> subscriptions;
    for (EntityDescription& entity : topology.entities) {
        if (entity.kind == EntityKind::Subscription) {
            subscriptions[entity.address.topic().key()].push_back(&entity);
        }
    }
    for (EntityDescription& entity : topology.entities) {
        if (entity.settings.unmatchedMessages == UnmatchedPolicy::CatchAll) {
            generateCatchAllRule(entity, subscriptions[entity.address.key()], losses);
        } else if (entity.settings.unmatchedMessages == UnmatchedPolicy::Reject) {
            losses.note("Only Busbar rejects unmatched messages; elsewhere they are accepted and dropped.",
                        describe(entity));
        }
        entity.settings.unmatchedMessages = UnmatchedPolicy::Drop;
        entity.settings.catchAllSubscription.clear();
    }
}

void requireLiteral(const QString& name, const Value& value)
{
    if (!rules::printLiteral(value)) {
        throw Error(ErrorKind::NotAllowed,
                    QString("%1 has the type %2, which has no SQL literal, and the format has no typed values.")
                        .arg(name, typeName(value)));
    }
}

/// Whether it had any.
bool inlineParameters(SqlExpression& sql, rules::Language language)
{
    if (sql.parameters.empty()) {
        return false;
    }
    std::optional<rules::Node> tree = rules::compile(sql, language).tree;
    if (tree) {
        rules::forEachNode(*tree, [](rules::Node& node) {
            if (node.kind == rules::NodeKind::Parameter) {
                requireLiteral(node.property.name, node.value);
                node = rules::constantNode(node.value);
            }
        });
        sql = {rules::print(*tree)};
    }
    return true;
}

/// Files read an empty field as one that is not tested.
bool isPlainText(const CorrelationFilter& filter)
{
    return std::ranges::none_of(correlationFields,
                                [&](const TextField& field) { return filter.pattern.*field.member == QString(""); }) &&
           std::ranges::all_of(filter.pattern.properties, [](const Property& property) {
               return std::holds_alternative<QString>(property.value);
           });
}

SqlExpression correlationAsSql(const Rule& rule)
{
    const rules::CompiledRule compiled(rule);
    compiled.requireValid();
    QStringList clauses;
    for (const rules::Node* field : rules::membersOf(rules::NodeKind::And, *compiled.filter().tree)) {
        const QString name = rules::print(field->operands[0]);
        const Value& value = field->operands[1].value;
        requireLiteral(name, value);
        clauses += std::holds_alternative<Null>(value) ? QString("EXISTS(%1) AND %1 IS NULL").arg(name)
                                                       : name + " = " + *rules::printLiteral(value);
    }
    return {clauses.join(" AND ")};
}

/// Throws Error if it cannot be done.
void makeUntyped(Rule& rule, EntityDescription& subscription, bool couldFail, Losses& losses)
{
    const QString subject = describeRule(subscription, rule);
    auto* sql = std::get_if<SqlExpression>(&rule.filter);
    const bool becomesSql = !sql && !isPlainText(std::get<CorrelationFilter>(rule.filter));
    const bool filterHadParameters = sql && inlineParameters(*sql, rules::Language::Filter);
    const bool actionHadParameters = rule.action && inlineParameters(*rule.action, rules::Language::Action);
    if (becomesSql) {
        rule.filter = correlationAsSql(rule);
    }
    if (filterHadParameters || actionHadParameters || becomesSql) {
        rules::validate(rule);
    }
    if (filterHadParameters || actionHadParameters) {
        losses.note("The format has no parameters, so their values are written into the SQL.", subject);
    }
    if (becomesSql && couldFail) {
        losses.note(
            "The format's correlation filters hold only non-empty text, so this one becomes SQL. A message whose "
            "property has another type now fails the rule, where it was passed over.",
            subject);
    } else if (becomesSql) {
        // SQL fails on a property of another type, which a correlation filter passes over.
        subscription.settings.deadLetteringOnFilterEvaluationExceptions = false;
        losses.note("The format's correlation filters hold only non-empty text, so this one becomes SQL, and rule "
                    "errors are not dead-lettered.",
                    subject);
    }
}

void makeRulesUntyped(EntityDescription& subscription, Losses& losses)
{
    const bool couldFail = std::ranges::any_of(subscription.rules, [](const Rule& rule) {
        return rule.action || std::holds_alternative<SqlExpression>(rule.filter);
    });
    for (Rule& rule : std::exchange(subscription.rules, {})) {
        try {
            makeUntyped(rule, subscription, couldFail, losses);
            subscription.rules.push_back(std::move(rule));
        } catch (const Error& error) {
            losses.gap(describeRule(subscription, rule), error.message());
        }
    }
}

} // namespace

Topology adapt(Topology topology, const Abilities& abilities, Losses& losses)
{
    if (!abilities.unmatchedPolicy) {
        dropUnmatchedPolicies(topology, losses);
    }
    for (EntityDescription& entity : topology.entities) {
        if (!abilities.typedRules) {
            makeRulesUntyped(entity, losses);
        }
        if (!abilities.ruleTests && !std::exchange(entity.ruleTests, {}).empty()) {
            losses.note("Rule tests are Busbar's own, and are left out.", describe(entity));
        }
    }
    if (!abilities.flows && !std::exchange(topology.flows, {}).empty()) {
        losses.note("Flows are Busbar's own, and are left out.");
    }
    return topology;
}

QString describeRule(const EntityDescription& subscription, const Rule& rule)
{
    return QString("rule '%1' of '%2'").arg(rule.name, subscription.address.path());
}

void dropStatus(EntityDescription& entity, Losses& losses)
{
    const EntityStatus status = entity.settings.status;
    if (status == EntityStatus::Active) {
        return;
    }
    const QString sentence = QString("The format cannot say that its status is %1; it will be active")
                                 .arg(findSetting(entity.kind, u"status")->text(entity.settings));
    const bool losesRules = entity.kind == EntityKind::Subscription && status != EntityStatus::ReceiveDisabled;
    losses.note(sentence + (losesRules ? ", but with no rule that matches." : "."), describe(entity));
    entity.settings.status = EntityStatus::Active;
    if (losesRules) {
        entity.rules.clear();
    }
}

void renameRules(EntityDescription& subscription, QString (*acceptedName)(const QString&), Losses& losses)
{
    QSet<QString> taken;
    for (const Rule& rule : subscription.rules) {
        taken.insert(rule.name.toLower());
    }
    qint64 number = 2;
    for (Rule& rule : subscription.rules) {
        const QString wanted = acceptedName(rule.name);
        if (wanted == rule.name) {
            continue;
        }
        QString name = wanted;
        while (taken.contains(name.toLower())) {
            name = wanted.left(42) + QString::number(number++);
        }
        taken.insert(name.toLower());
        losses.note(QString("The target does not take this name; it becomes '%1'%2.")
                        .arg(name, rule.action ? ", also in the RuleName property of its copies" : ""),
                    describeRule(subscription, rule));
        rule.name = name;
    }
}

} // namespace busbar::topology
