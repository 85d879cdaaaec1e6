#include "rules/printer.h"
#include "rules/system_properties.h"
#include "rules/token_reader.h"

#include <QSet>

namespace busbar::rules {

namespace {

void bindParameters(Node& tree, const Properties& parameters)
{
    QSet<QString> used;
    forEachNode(tree, [&](Node& node) {
        if (node.kind != NodeKind::Parameter) {
            return;
        }
        const Value* value = findProperty(parameters, node.property.name, Qt::CaseInsensitive);
        if (!value) {
            throw Refusal(node.range, QString("The parameter %1 has no value.").arg(node.property.name));
        }
        node.value = *value;
        used.insert(node.property.name.toCaseFolded());
    });
    for (const Property& parameter : parameters) {
        if (!used.contains(parameter.name.toCaseFolded())) {
            throw Refusal({}, QString("The parameter %1 is not used, which Azure refuses.").arg(parameter.name));
        }
    }
}

void checkPropertyExists(const Node& node)
{
    if (node.property.scope == Scope::User || node.system) {
        return;
    }
    const bool isSubject = node.property.name.compare(u"Subject", Qt::CaseInsensitive) == 0;
    throw Refusal(node.range, QString("There is no system property %1.%2")
                                  .arg(node.property.name, isSubject ? " Rules call the subject sys.Label." : ""));
}

void checkPattern(const Node& like)
{
    for (const Node& operand : std::span(like.operands).subspan(1)) {
        const std::optional<Value> literal = literalOf(operand);
        if (literal && !std::holds_alternative<QString>(*literal) && !std::holds_alternative<Null>(*literal)) {
            throw Refusal(operand.range, QString("LIKE needs text here, not %1.").arg(describeType(*literal)));
        }
    }
}

void checkNames(const Node& tree)
{
    forEachNode(tree, [](const Node& node) {
        if (node.kind == NodeKind::Property) {
            checkPropertyExists(node);
        } else if (node.kind == NodeKind::Like) {
            checkPattern(node);
        }
    });
}

void checkStatements(const Node& action)
{
    if (action.operands.size() > maxStatements) {
        throw Refusal({action.operands[maxStatements].range.begin, action.range.end},
                      QString("Azure allows %1 statements in an action.").arg(maxStatements));
    }
    // Azure accepts REMOVE of any system property, real or not, and fails when it runs.
    for (const Node& statement : action.operands) {
        if (statement.kind != NodeKind::Set) {
            continue;
        }
        checkNames(statement);
        const Node& target = statement.operands[0];
        if (target.system && target.system->setting == SystemProperty::Setting::Refused) {
            throw Refusal(target.range, QString("sys.%1 is read-only.").arg(target.system->name));
        }
    }
}

} // namespace

Parsed compile(const SqlExpression& expression, Language language)
{
    Parsed parsed = parse(expression.text, language);
    if (!parsed.tree) {
        return parsed;
    }
    try {
        if (language == Language::Filter) {
            checkNames(*parsed.tree);
        } else {
            checkStatements(*parsed.tree);
        }
        bindParameters(*parsed.tree, expression.parameters);
    } catch (const Refusal& refusal) {
        parsed.error = refusal.diagnostic;
    }
    return parsed;
}

} // namespace busbar::rules
