#include "topology/differences.h"

#include "model/settings.h"
#include "rules/printer.h"

namespace busbar::topology {
namespace {

/// In name order, and with the type wherever a literal would hide it, so that equal text means equal meaning.
QStringList valuesAsText(const Properties& properties)
{
    static const QStringList plainTypes{"null", "string", "bool", "int64", "double"};
    QStringList parts;
    for (const auto& [name, value] : properties) {
        const std::optional<QString> literal = rules::printLiteral(value);
        const bool isPlain = literal && plainTypes.contains(typeName(value));
        parts += name + " = " + (isPlain ? *literal : QString("%1 (%2)").arg(toText(value), typeName(value)));
    }
    parts.sort();
    return parts;
}

QString sqlAsText(const SqlExpression& sql)
{
    return sql.parameters.empty() ? sql.text : sql.text + " with " + valuesAsText(sql.parameters).join(", ");
}

QString ruleAsText(const Rule& rule)
{
    QString text;
    if (const auto* correlation = std::get_if<CorrelationFilter>(&rule.filter)) {
        Properties fields;
        for (const TextField& field : correlationFields) {
            if (const std::optional<QString>& value = correlation->pattern.*field.member) {
                fields.push_back({QString("sys.") + field.azureName, *value});
            }
        }
        text = "correlation: " + (valuesAsText(fields) + valuesAsText(correlation->pattern.properties)).join(", ");
    } else {
        text = sqlAsText(std::get<SqlExpression>(rule.filter));
    }
    return rule.action ? text + ", then " + sqlAsText(*rule.action) : text;
}

void compareRules(const std::vector<Rule>& current, const std::vector<Rule>& wanted, Step& step)
{
    std::map<QString, Difference> byName;
    for (const auto& [rules, side] : {std::pair{&current, &Difference::before}, {&wanted, &Difference::after}}) {
        for (const Rule& rule : *rules) {
            Difference& difference = byName[rule.name.toLower()];
            difference.subject = QString("rule '%1'").arg(rule.name);
            difference.*side = ruleAsText(rule);
        }
    }
    for (const auto& [name, difference] : byName) {
        if (difference.before != difference.after) {
            step.differences.push_back(difference);
            step.changesRules = step.change == Change::Update;
        }
    }
}

void compareSettings(const EntitySettings& current, Step& step)
{
    EntitySettings& wanted = step.entity.settings;
    for (const auto forward : {&EntitySettings::forwardTo, &EntitySettings::forwardDeadLetteredMessagesTo}) {
        // Azure reports a URL, whose host means nothing to another namespace.
        const QString target = resourcePath(wanted.*forward);
        const bool isSame = target.compare(resourcePath(current.*forward), Qt::CaseInsensitive) == 0;
        wanted.*forward = isSame ? current.*forward : target;
    }
    const bool exists = step.change == Change::Update;
    for (const Setting& setting : settingsOf(step.entity.kind)) {
        if (!setting.differs(current, wanted)) {
            continue;
        }
        step.differences.push_back({setting.key, exists ? setting.text(current) : QString(), setting.text(wanted)});
        step.changesSettings = exists;
        if (exists && setting.trait == Setting::FixedAtCreation) {
            step.obstacle = QString("%1 is fixed at creation. To change it, delete the %2 first.")
                                .arg(setting.key, kindName(step.entity.kind));
        }
    }
}

void compareRuleTests(const std::vector<RuleTest>& current, Step& step)
{
    std::vector<RuleTest>& wanted = step.entity.ruleTests;
    if (wanted.empty()) {
        wanted = current;
    }
    if (wanted != current) {
        const QString before = current.empty() ? QString() : QString::number(current.size());
        const QString after = QString::number(wanted.size());
        step.differences.push_back({"rule tests", before, after == before ? after + ", edited" : after});
    }
}

} // namespace

Step stepBetween(const EntityDescription* current, EntityDescription wanted)
{
    Step step{current ? Change::Update : Change::Create, std::move(wanted)};
    if (current && current->kind != step.entity.kind) {
        step.obstacle = QString("A %1 has this name. Delete it first.").arg(kindName(current->kind));
        return step;
    }
    const EntityDescription nothing;
    const EntityDescription& before = current ? *current : nothing;
    compareSettings(before.settings, step);
    compareRules(before.rules, step.entity.rules, step);
    compareRuleTests(before.ruleTests, step);
    return step;
}

} // namespace busbar::topology
