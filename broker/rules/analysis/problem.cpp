#include "rules/analysis/problem.h"

#include "rules/analysis/domain.h"
#include "rules/clauses.h"
#include "rules/like.h"
#include "rules/system_properties.h"

#include <algorithm>
#include <map>

namespace busbar::rules {

namespace {

/// Values with a fair chance of satisfying a clause that is not covered.
std::vector<Value> guessesFor(const Node& clause)
{
    std::vector<Value> guesses;
    forEachNode(clause, [&](const Node& node) {
        if (std::optional<Value> constant = constantOf(node)) {
            guesses.push_back(std::move(*constant));
        }
    });
    const auto isText = [](const Value& value) { return std::holds_alternative<QString>(value); };
    if (clause.kind == NodeKind::Like) {
        const auto textAt = [&](std::size_t index) {
            const Value value = index < clause.operands.size() ? clause.operands[index].value : Value();
            return isText(value) ? std::get<QString>(value) : QString();
        };
        return {likeExample(textAt(1), textAt(2))};
    }
    if (std::ranges::none_of(guesses, isText)) {
        guesses.insert(guesses.end(), {qint64(0), qint64(1)});
    }
    return guesses;
}

} // namespace

struct Problem::Gathered {
    Domain domain;
    std::map<ValueKey, std::vector<std::size_t>> mentions;
};

Verdicts setOf(std::initializer_list<Verdict> verdicts)
{
    Verdicts set;
    for (const Verdict verdict : verdicts) {
        set.set(static_cast<std::size_t>(verdict));
    }
    return set;
}

Problem::Problem(std::vector<Demand> demands, bool fractions) : m_demands(std::move(demands))
{
    std::vector<Gathered> gathered;
    for (const Demand& demand : m_demands) {
        m_formulas.push_back(restate(*demand.filter, gathered));
    }
    for (std::size_t index = 0; index < m_variables.size(); ++index) {
        Variable& variable = m_variables[index];
        for (Value& value : gathered[index].domain.values(fractions)) {
            const std::optional<ValueKey> key = keyOf(value);
            variable.choices.push_back(
                {std::move(value), key ? gathered[index].mentions[*key] : std::vector<std::size_t>()});
        }
        variable.choices.emplace_back();
        if (!variable.property->system) {
            variable.choices.push_back({Null()});
        }
    }
}

std::optional<std::size_t> Problem::variableOf(const PropertyName& property) const
{
    const auto found = m_variableByKey.find(property.key());
    return found == m_variableByKey.end() ? std::nullopt : std::optional(*found);
}

Formula Problem::restate(const Node& condition, std::vector<Gathered>& gathered)
{
    Formula formula{&condition};
    if (!isLogical(condition.kind)) {
        restateClause(formula, gathered);
        return formula;
    }
    for (const Node& member : condition.operands) {
        formula.members.push_back(restate(member, gathered));
    }
    return formula;
}

void Problem::restateClause(Formula& formula, std::vector<Gathered>& gathered)
{
    const Node& clause = *formula.node;
    const std::optional<PropertyTest> test = propertyTestOf(clause);
    formula.covered = isConstant(clause) || (test && clause.kind != NodeKind::Like && isAssignable(*test->property) &&
                                             std::ranges::all_of(test->constants, Domain::covers));
    m_covered = m_covered && formula.covered;
    const std::vector<Value> constants = test && formula.covered ? test->constants : guessesFor(clause);

    for (const Node* property : propertiesIn(clause)) {
        if (!isAssignable(*property)) {
            continue;
        }
        const std::size_t index = variableOf(property->property).value_or(m_variables.size());
        if (index == m_variables.size()) {
            m_variableByKey.insert(property->property.key(), index);
            m_variables.push_back({property});
            gathered.emplace_back();
        }
        formula.variables.push_back(index);
        for (const Value& constant : constants) {
            if (property->system && !std::holds_alternative<QString>(constant)) {
                continue;
            }
            gathered[index].domain.add(constant, isOrdering(clause.kind) || !test);
            if (const std::optional<ValueKey> key = keyOf(constant)) {
                gathered[index].mentions[*key].push_back(m_formulas.size());
            }
        }
    }
}

void assign(Message& message, const Node& property, const std::optional<Value>& value)
{
    if (property.system) {
        const QString* text = value ? std::get_if<QString>(&*value) : nullptr;
        message.*property.system->text = text ? std::optional(*text) : std::nullopt;
    } else if (value) {
        setProperty(message.properties, property.property.name, *value);
    } else {
        std::erase_if(message.properties, [&](const Property& held) { return held.name == property.property.name; });
    }
}

bool isAssignable(const Node& property)
{
    return !property.system || property.system->text;
}

} // namespace busbar::rules
