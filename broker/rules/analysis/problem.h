#pragma once

#include "model/message.h"
#include "rules/syntax.h"
#include "rules/verdict.h"

#include <QHash>

#include <bitset>

namespace busbar::rules {

/// A set of the verdicts False, True, Unknown and Error.
using Verdicts = std::bitset<4>;

Verdicts setOf(std::initializer_list<Verdict> verdicts);

/// A filter, and what it must yield.
struct Demand {
    const Node* filter = nullptr;
    Verdicts wanted = setOf({Verdict::True});
};

/// A property that a sender is free to choose.
struct Variable {
    struct Choice {
        std::optional<Value> value;       ///< Empty for absent.
        std::vector<std::size_t> demands; ///< Those that mention this value, and so are likeliest to rule it out.
    };

    const Node* property = nullptr;
    std::vector<Choice> choices;
};

/// A condition, with the variables that each of its clauses reads.
struct Formula {
    const Node* node = nullptr;
    std::vector<Formula> members;
    std::vector<std::size_t> variables;
    bool covered = true; ///< Whether the variables' choices show all that the clause can yield.
};

/// Demands restated over a finite number of messages. It refers to the filters.
class Problem {
public:
    /// With `fractions`, a property that is compared with integers may also hold the numbers between them.
    explicit Problem(std::vector<Demand> demands, bool fractions = false);

    const std::vector<Demand>& demands() const { return m_demands; }
    const std::vector<Formula>& formulas() const { return m_formulas; } ///< One for each demand.
    const std::vector<Variable>& variables() const { return m_variables; }
    std::optional<std::size_t> variableOf(const PropertyName& property) const;

    /// Whether every clause is covered.
    bool isCovered() const { return m_covered; }

private:
    struct Gathered;

    Formula restate(const Node& condition, std::vector<Gathered>& gathered);
    void restateClause(Formula& formula, std::vector<Gathered>& gathered);

    std::vector<Demand> m_demands;
    std::vector<Formula> m_formulas;
    std::vector<Variable> m_variables;
    QHash<QString, std::size_t> m_variableByKey;
    bool m_covered = true;
};

/// Gives a message's property a value, or makes it absent. A system property must be one that holds text.
void assign(Message& message, const Node& property, const std::optional<Value>& value);

/// Whether assign() can set the property.
bool isAssignable(const Node& property);

} // namespace busbar::rules
