#include "model/error.h"
#include "rules/clauses.h"
#include "rules/dotnet.h"
#include "rules/lint/linted_part.h"
#include "rules/operators.h"
#include "rules/printer.h"
#include "rules/system_properties.h"

#include <algorithm>

namespace busbar::rules {

namespace {

/// A type that a property is known to have, and the words that say how that is known.
struct KnownType {
    Value sample;
    QString claim; ///< `total was text in 3 of 40 recent messages`
};

std::vector<KnownType> knownTypesOf(const LintedPart& part, const Node& property)
{
    if (property.system) {
        return {{property.system->sample, print(property) + " is " + describeType(property.system->sample)}};
    }
    std::vector<KnownType> types;
    if (const SeenProperty* seen = part.traffic().find(property.property)) {
        for (const SeenProperty::Type& type : seen->types) {
            const QString claim("%1 was %2 (%3) in %4 of %5 recent messages");
            types.push_back(
                {type.sample, claim.arg(print(property), describeType(type.sample), typeName(type.sample),
                                        QString::number(type.count), QString::number(part.traffic().messageCount()))});
        }
    }
    std::erase_if(types, [](const KnownType& type) { return std::holds_alternative<Null>(type.sample); });
    return types;
}

template <typename Function>
bool fails(const Function& function)
{
    try {
        function();
        return false;
    } catch (const Error&) {
        return true;
    }
}

bool clashes(NodeKind clause, const Value& sample, const Value& constant)
{
    if (clause == NodeKind::Correlates) {
        return !std::holds_alternative<Null>(constant) && describeType(sample) != describeType(constant);
    }
    return fails([&] { compare(clause == NodeKind::In ? NodeKind::Equal : clause, sample, constant); });
}

/// The constant in the sample's type, if it reads the same there: `'12'` and `12`.
std::optional<Value> retyped(const Value& constant, const Value& sample)
{
    std::optional<Value> result;
    if (std::holds_alternative<QString>(sample)) {
        result = toText(constant);
    } else if (std::holds_alternative<QString>(constant) &&
               fails([&] { result = dotnet::convert(constant, sample); }) && describeType(sample) == u"a number") {
        fails([&] { result = dotnet::convert(constant, 0.0); });
    }
    return result;
}

Fix parameterFix(const LintedPart& part, const Node& literal, const Value& value)
{
    Rule rule = part.rule().rule();
    auto& filter = std::get<SqlExpression>(rule.filter);
    QString name = "@value";
    for (int number = 2; findProperty(filter.parameters, name, Qt::CaseInsensitive); ++number) {
        name = QString("@value%1").arg(number);
    }
    filter.text.replace(literal.range.begin, literal.range.size(), name);
    filter.parameters.push_back({name, value});
    return {QString("Pass %1 as the parameter %2").arg(describe(value), name), {}, rule};
}

Fix correlationFix(const LintedPart& part, const Node& property, const Value& value)
{
    Rule rule = part.rule().rule();
    setProperty(std::get<CorrelationFilter>(rule.filter).pattern.properties, property.property.name, value);
    return {"Match " + describe(value), {}, rule};
}

/// A fix that gives every clashing constant of the clause the sample's type, if each of them can take it.
std::vector<Fix> retypingFixes(const LintedPart& part, const Node& clause, const Value& sample)
{
    std::vector<TextEdit> edits;
    for (const Node& operand : clause.operands) {
        const std::optional<Value> literal = literalOf(operand);
        if (!literal || !clashes(clause.kind, sample, *literal)) {
            continue;
        }
        const std::optional<Value> value = retyped(*literal, sample);
        if (!value || clashes(clause.kind, sample, *value)) {
            return {};
        }
        if (clause.kind == NodeKind::Correlates) {
            return {correlationFix(part, clause.operands[0], *value)};
        }
        if (!printLiteral(*value)) {
            return {parameterFix(part, operand, *value)};
        }
        edits.push_back({operand.range, *printLiteral(*value)});
    }
    if (edits.empty()) {
        return {};
    }
    const QString text = edited(part.text(), edits);
    const Range range{clause.range.begin, clause.range.end + text.size() - part.text().size()};
    return {{"Write " + range.of(text), edits}};
}

bool checkTextOrdering(LintedPart& part, const Node& clause)
{
    const auto isText = [](const Node& operand) { return std::holds_alternative<QString>(operand.value); };
    if (!isOrdering(clause.kind) || std::ranges::none_of(clause.operands, isText)) {
        return false;
    }
    const std::optional<PropertyTest> test = propertyTestOf(clause);
    const std::vector<KnownType> types = test ? knownTypesOf(part, *test->property) : std::vector<KnownType>();
    std::vector<Fix> fixes = retypingFixes(part, clause, types.empty() ? Value(qint64(0)) : types[0].sample);
    if (fixes.empty() && types.empty()) {
        fixes = retypingFixes(part, clause, Time());
    }
    part.report(
        "text-ordering", Severity::Warning, clause.range,
        QString("Azure cannot order text with %1, so this fails on every message that has the property. Compare "
                "numbers, or dates passed as parameters.")
            .arg(symbolOf(clause.kind)),
        fixes);
    return true;
}

void checkConstants(LintedPart& part, const Node& clause)
{
    const std::optional<PropertyTest> test = propertyTestOf(clause);
    if (!test || clause.kind == NodeKind::Like) {
        return;
    }
    std::vector<KnownType> types = knownTypesOf(part, *test->property);
    const auto first = std::ranges::find_if(test->constants, [](const Value& value) { return value != Value(); });
    if (types.empty() && clause.kind == NodeKind::In && first != test->constants.end()) {
        types.push_back({*first, "The list starts with " + describeType(*first)});
    }
    for (const KnownType& type : types) {
        const auto clash = std::ranges::find_if(
            test->constants, [&](const Value& constant) { return clashes(clause.kind, type.sample, constant); });
        if (clash != test->constants.end()) {
            // Adapting the rule to a rare type would break it for most messages.
            const bool isUsual = &type == types.data();
            const QString effect = clause.kind == NodeKind::Correlates ? "never matches" : "makes the filter fail";
            part.report("type-mismatch", Severity::Warning, clause.range,
                        QString("%1, and comparing that with %2 %3.").arg(type.claim, describe(*clash), effect),
                        isUsual ? retypingFixes(part, clause, type.sample) : std::vector<Fix>());
            return;
        }
    }
}

void checkAssignment(LintedPart& part, const Node& statement, bool wasRemoved)
{
    const std::optional<Value> constant = constantOf(statement.operands[1]);
    if (!constant || wasRemoved) {
        return;
    }
    const Node& target = statement.operands[0];
    for (const KnownType& type : knownTypesOf(part, target)) {
        if (!fails([&] { dotnet::convert(*constant, type.sample); })) {
            continue;
        }
        std::vector<Fix> fixes;
        if (!target.system) {
            fixes.push_back(rewrite(statement.range, "REMOVE " + part.textOf(target) + "; " + part.textOf(statement)));
        }
        part.report(
            "type-mismatch", Severity::Warning, statement.range,
            QString("%1. SET keeps that type, so %2 makes the action fail.").arg(type.claim, describe(*constant)),
            fixes);
        return;
    }
}

} // namespace

void lintTypes(LintedPart& part)
{
    if (part.language() == Language::Filter) {
        forEachClause(part.tree(), [&](const Node& clause, bool) {
            if (!checkTextOrdering(part, clause)) {
                checkConstants(part, clause);
            }
        });
        return;
    }
    QSet<QString> removed;
    for (const Node& statement : part.tree().operands) {
        const QString key = statement.operands[0].property.key();
        if (statement.kind == NodeKind::Remove) {
            removed.insert(key);
        } else {
            checkAssignment(part, statement, removed.contains(key));
        }
    }
}

} // namespace busbar::rules
