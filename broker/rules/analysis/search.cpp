#include "rules/analysis/search.h"

#include "rules/evaluator.h"
#include "rules/printer.h"
#include "rules/reasons.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace busbar::rules {

namespace {

/// The most properties chosen for one example, which bounds the recursion.
constexpr std::size_t maxChoices = 128;

/// A long sum or pattern is one operand, but costs by its length.
constexpr qsizetype charactersPerStep = 32;

/// Beyond this, it pays to try a value first on the demands that mention it.
constexpr std::size_t fewDemands = 2;

constexpr std::array allVerdicts{Verdict::False, Verdict::True, Verdict::Unknown, Verdict::Error};

bool includes(Verdicts set, Verdict verdict)
{
    return set.test(static_cast<std::size_t>(verdict));
}

/// What a formula may still yield, and a variable that would narrow it.
struct Outlook {
    Verdicts verdicts;
    std::optional<std::size_t> next;
};

Verdicts afterMember(NodeKind group, Verdicts soFar, Verdicts member)
{
    Verdicts result;
    for (const Verdict first : allVerdicts) {
        for (const Verdict second : allVerdicts) {
            if (!includes(soFar, first) || !includes(member, second)) {
                continue;
            }
            if (group == NodeKind::Not) {
                result |= setOf({opposite(second)});
            } else {
                result |= setOf({settles(group, first) ? first : combined(group, first, second)});
            }
        }
    }
    return result;
}

/// Backtracks over the variables, evaluating each clause with the real evaluator once its variables are chosen.
class Backtracker {
public:
    /// How to treat a clause that is not covered: finding an example may rely on its verdict, a proof may not.
    enum class Purpose : quint8 { Examples, Proof };

    Backtracker(const Problem& problem, const SearchOptions& options, qint64& budget, Purpose purpose)
        : m_problem(problem), m_options(options), m_budget(budget), m_purpose(purpose),
          m_isChosen(problem.variables().size())
    {
        for (const PropertyName& property : options.distinctBy) {
            if (const std::optional<std::size_t> variable = problem.variableOf(property)) {
                m_distinct.push_back(*variable);
            }
        }
    }

    SearchResult run()
    {
        std::vector<std::size_t> all(m_problem.demands().size());
        std::iota(all.begin(), all.end(), 0);
        if (const std::optional<Remainder> remainder = narrow(all)) {
            explore(*remainder);
        }
        return {m_examples, m_examples.empty() && !m_gaveUp};
    }

private:
    /// The demands that the choices so far have not met yet.
    struct Remainder {
        std::vector<std::size_t> open;
        std::optional<std::size_t> next;
        std::string shape; ///< Equal for two choices that leave the same problem.
    };

    Outlook clauseOutlook(const Formula& clause, std::string& shape)
    {
        m_budget -= std::ssize(clause.node->operands) + clause.node->range.size() / charactersPerStep;
        const auto unchosen =
            std::ranges::find_if(clause.variables, [this](std::size_t index) { return !m_isChosen[index]; });
        if (unchosen != clause.variables.end()) {
            if (clause.variables.size() > 1 && m_purpose == Purpose::Examples) {
                shape += std::to_string(m_budget); // What is left depends on the values chosen, so make it unique.
            }
            return {Verdicts().set(), *unchosen};
        }
        if (!clause.covered && m_purpose == Purpose::Proof) {
            return {Verdicts().set()};
        }
        return {setOf({Evaluator(m_message, m_options.arrival).verdictOf(*clause.node)})};
    }

    Outlook groupOutlook(const Formula& group, std::string& shape)
    {
        const NodeKind kind = group.node->kind;
        const Verdicts settled = setOf({Verdict::Error, kind == NodeKind::Or ? Verdict::True : Verdict::False});
        Outlook result{setOf({kind == NodeKind::Or ? Verdict::False : Verdict::True})};
        for (const Formula& member : group.members) {
            const Outlook outlook = outlookOf(member, shape);
            result = {afterMember(kind, result.verdicts, outlook.verdicts), result.next ? result.next : outlook.next};
            if ((result.verdicts & ~settled).none()) {
                break;
            }
        }
        return result;
    }

    Outlook outlookOf(const Formula& formula, std::string& shape)
    {
        const std::size_t start = shape.size();
        shape += '(';
        Outlook outlook = formula.members.empty() ? clauseOutlook(formula, shape) : groupOutlook(formula, shape);
        if (outlook.verdicts.count() == 1) {
            outlook.next.reset();
            shape.resize(start);
            shape += static_cast<char>('a' + outlook.verdicts.to_ulong());
        } else {
            shape += ')';
        }
        return outlook;
    }

    /// Nothing if a demand can no longer be met.
    std::optional<Remainder> narrow(const std::vector<std::size_t>& demands)
    {
        Remainder remainder;
        for (const std::size_t demand : demands) {
            const Verdicts wanted = m_problem.demands()[demand].wanted;
            std::string shape;
            const Outlook outlook = outlookOf(m_problem.formulas()[demand], shape);
            if ((outlook.verdicts & wanted).none()) {
                return std::nullopt;
            }
            if ((outlook.verdicts & ~wanted).any()) {
                remainder.open.push_back(demand);
                remainder.next = remainder.next ? remainder.next : outlook.next;
                remainder.shape += std::to_string(demand) + shape;
            }
        }
        return remainder;
    }

    bool isFinished()
    {
        m_gaveUp = m_gaveUp || m_budget <= 0;
        return m_budget <= 0 || m_examples.size() == m_options.limit || (m_gaveUp && m_purpose == Purpose::Proof);
    }

    /// Whether it found an example.
    bool explore(const Remainder& remainder)
    {
        if (!remainder.next || m_choices.size() == maxChoices) {
            return offerExample();
        }
        const bool wantsEach = m_choices.size() < m_distinct.size();
        const std::size_t index = wantsEach ? m_distinct[m_choices.size()] : *remainder.next;
        const Variable& variable = m_problem.variables()[index];
        m_isChosen[index] = true;
        m_choices.emplace_back(variable.property, std::nullopt);

        bool found = false;
        std::set<std::string> fruitless;
        for (const Variable::Choice& choice : variable.choices) {
            if (isFinished() || (found && !wantsEach)) {
                break;
            }
            m_choices.back().second = choice.value;
            assign(m_message, *variable.property, choice.value);
            const bool isRuledOut = remainder.open.size() > fewDemands && !narrow(choice.demands);
            const std::optional<Remainder> rest = isRuledOut ? std::nullopt : narrow(remainder.open);
            if (!rest || fruitless.contains(rest->shape)) {
                continue;
            }
            if (explore(*rest)) {
                found = true;
            } else if (rest->next) {
                fruitless.insert(rest->shape);
            }
        }

        assign(m_message, *variable.property, std::nullopt);
        m_choices.pop_back();
        m_isChosen[index] = false;
        return found;
    }

    bool confirms(const Message& message)
    {
        m_budget -= std::ssize(m_problem.demands());
        return m_options.confirms(message);
    }

    /// Leaves out the properties that could hold any of their values, which would only mislead a reader.
    Choices relevantChoices()
    {
        Choices relevant;
        Message message = m_message;
        for (const auto& chosen : m_choices) {
            const Node& property = *chosen.first;
            const auto doesAsWell = [&](const Variable::Choice& choice) {
                assign(message, property, choice.value);
                return m_budget > 0 && confirms(message);
            };
            const bool matters =
                relevant.size() < m_distinct.size() ||
                !std::ranges::all_of(m_problem.variables()[*m_problem.variableOf(property.property)].choices,
                                     doesAsWell);
            assign(message, property, matters ? chosen.second : std::nullopt);
            if (matters) {
                relevant.push_back(chosen);
            }
        }
        return relevant;
    }

    bool offerExample()
    {
        if (m_purpose == Purpose::Proof || !confirms(m_message)) {
            m_gaveUp = true;
            return false;
        }
        m_examples.push_back(exampleOf(relevantChoices()));
        return true;
    }

    const Problem& m_problem;
    const SearchOptions& m_options;
    qint64& m_budget;
    Purpose m_purpose;
    std::vector<std::size_t> m_distinct;
    std::vector<bool> m_isChosen;
    Choices m_choices;
    Message m_message;
    std::vector<Example> m_examples;
    bool m_gaveUp = false;
};

const Node* firstUncovered(const Formula& formula)
{
    for (const Formula& member : formula.members) {
        if (const Node* clause = firstUncovered(member)) {
            return clause;
        }
    }
    return formula.covered ? nullptr : formula.node;
}

} // namespace

Example exampleOf(const Choices& choices)
{
    Example example;
    QStringList present;
    QStringList absent;
    for (const auto& [property, value] : choices) {
        assign(example.message, *property, value);
        if (value) {
            present << print(*property) + " = " + print(constantNode(*value));
        } else {
            absent << print(*property);
        }
    }
    QStringList phrases;
    for (const auto& [preposition, items] : {std::pair("with ", present), std::pair("without ", absent)}) {
        if (!items.isEmpty()) {
            phrases << preposition + listInWords(items);
        }
    }
    example.words = phrases.join(" but ");
    return example;
}

SearchResult search(const Problem& problem, const SearchOptions& options, qint64& budget)
{
    SearchResult result = Backtracker(problem, options, budget, Backtracker::Purpose::Examples).run();
    if (result.examples.empty() && !problem.isCovered()) {
        return Backtracker(problem, options, budget, Backtracker::Purpose::Proof).run();
    }
    return result;
}

QString whyUndecided(const Problem& problem)
{
    for (const Formula& formula : problem.formulas()) {
        if (const Node* clause = firstUncovered(formula)) {
            return print(*clause) + " is beyond the analysis, and no example turned up";
        }
    }
    return "no example was confirmed within the time allowed";
}

} // namespace busbar::rules
