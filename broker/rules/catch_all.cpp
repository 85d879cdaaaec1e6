#include "rules/catch_all.h"

#include "model/error.h"
#include "rules/clauses.h"
#include "rules/evaluator.h"
#include "rules/printer.h"

#include <algorithm>
#include <map>
#include <set>

namespace busbar::rules {

namespace {

[[noreturn]] void failObstacle(const QString& obstacle)
{
    throw Error(ErrorKind::NotAllowed, obstacle);
}

/// True where the clause is false, and the reverse. `>=` would not do for `<`: both are false for null.
Node inverseOf(Node clause)
{
    switch (clause.kind) {
    case NodeKind::Equal:
    case NodeKind::NotEqual:
        clause.kind = clause.kind == NodeKind::Equal ? NodeKind::NotEqual : NodeKind::Equal;
        return clause;
    case NodeKind::In:
    case NodeKind::Like:
    case NodeKind::IsNull:
        clause.negated = !clause.negated;
        return clause;
    default:
        return {NodeKind::Not, {std::move(clause)}};
    }
}

/// Joins conditions, leaving out repeats and nesting of the same kind.
Node flatGroup(NodeKind kind, const std::vector<Node>& conditions)
{
    std::vector<Node> members;
    std::set<QString> printed;
    for (const Node& condition : conditions) {
        for (const Node* member : membersOf(kind, condition)) {
            if (printed.insert(print(*member)).second) {
                members.push_back(*member);
            }
        }
    }
    return joined(kind, std::move(members));
}

/// The clause, or else the absence of a property that makes it unknown.
Node orUnknown(const Node& clause)
{
    std::vector<Node> alternatives{clause};
    const std::vector<const Node*> properties = propertiesIn(clause);
    for (const Node* property : properties) {
        if (property->system) {
            continue;
        }
        // IS NULL reads better, and is as good where a null satisfies the clause anyway.
        const Message withNull{.properties = {{property->property.name, Null()}}};
        const bool takesNull = properties.size() == 1 && Evaluator(withNull, {}).verdictOf(clause) == Verdict::True;
        alternatives.push_back(takesNull ? Node{NodeKind::IsNull, {*property}}
                                         : inverseOf({NodeKind::Exists, {*property}}));
    }
    return joined(NodeKind::Or, std::move(alternatives));
}

/// An absent item does not always make IN unknown, so such a list is taken apart.
Node asEqualities(const Node& list)
{
    std::vector<Node> equalities;
    for (const Node& item : std::span(list.operands).subspan(1)) {
        equalities.push_back({NodeKind::Equal, {list.operands[0], item}});
    }
    return joined(NodeKind::Or, std::move(equalities));
}

/// A condition that is true exactly when the given one does not yield `verdict`, which is True or False.
Node unless(const Node& condition, Verdict verdict)
{
    if (condition.kind == NodeKind::Not) {
        return unless(condition.operands[0], opposite(verdict));
    }
    if (isLogical(condition.kind)) {
        std::vector<Node> members;
        members.reserve(condition.operands.size());
        for (const Node& member : condition.operands) {
            members.push_back(unless(member, verdict));
        }
        return flatGroup(settles(condition.kind, verdict) ? NodeKind::And : NodeKind::Or, members);
    }
    if (condition.kind == NodeKind::In && !std::ranges::all_of(std::span(condition.operands).subspan(1), isConstant)) {
        return unless(asEqualities(condition), condition.negated ? opposite(verdict) : verdict);
    }
    const Node clause = verdict == Verdict::True ? inverseOf(condition) : condition;
    return condition.kind == NodeKind::IsNull || condition.kind == NodeKind::Exists ? clause : orUnknown(clause);
}

/// The siblings' filters as alternatives, those that differ only in a final equality merged into one list.
class Alternatives {
public:
    void add(Node filter)
    {
        forEachNode(filter, [this](Node& node) { makeSelfContained(node); });
        for (const Node* alternative : membersOf(NodeKind::Or, filter)) {
            addAlternative(membersOf(NodeKind::And, *alternative));
        }
    }

    SqlExpression complement() const
    {
        std::vector<Node> members;
        for (std::vector<Node> clauses : m_alternatives) {
            if (Node& last = clauses.back(); last.kind == NodeKind::In && !last.negated && last.operands.size() == 2) {
                last.kind = NodeKind::Equal;
            }
            members.push_back(unless(joined(NodeKind::And, std::move(clauses)), Verdict::True));
        }
        return {members.empty() ? "1=1" : print(flatGroup(NodeKind::And, members)), m_parameters};
    }

private:
    struct List {
        std::size_t alternative = 0;
        std::set<QString> items;
        QString type;
    };

    /// Siblings may use one parameter name for different values, and correlation filters have no SQL form.
    void makeSelfContained(Node& node)
    {
        if (node.kind == NodeKind::Correlates) {
            node.kind = NodeKind::Equal;
        } else if (node.kind == NodeKind::Lookup) {
            const Value name = constantOf(node.operands[0]).value_or(Null());
            if (!std::holds_alternative<QString>(name)) {
                failObstacle("it computes a property's name, and no filter can ask whether that property is absent.");
            }
            node = propertyNode({Scope::User, std::get<QString>(name)});
        } else if (node.kind == NodeKind::NewId) {
            failObstacle("it uses newid(), which gives each filter a different value.");
        } else if (node.kind == NodeKind::Constant || node.kind == NodeKind::Parameter) {
            node = printLiteral(node.value) ? constantNode(node.value) : parameterFor(node.value);
        }
    }

    Node parameterFor(const Value& value)
    {
        auto known = std::ranges::find(m_parameters, value, &Property::value);
        if (known == m_parameters.end()) {
            if (std::ssize(m_parameters) == maxTextLength) {
                failObstacle("with it, the exact filter has more parameters than Azure allows characters.");
            }
            known = m_parameters.insert(known, {QString("@p%1").arg(m_parameters.size() + 1), value});
        }
        Node parameter = parameterNode(known->name);
        parameter.value = value;
        return parameter;
    }

    void addAlternative(const std::vector<const Node*>& members)
    {
        std::vector<Node> clauses;
        std::ranges::transform(members, std::back_inserter(clauses), [](const Node* member) { return *member; });
        const Node& last = *members.back();
        const std::optional<PropertyTest> test = demandsEquality(last) ? propertyTestOf(last) : std::nullopt;
        if (!test) {
            m_alternatives.push_back(std::move(clauses));
            return;
        }
        clauses.pop_back();
        const QString key = print({NodeKind::Action, clauses}) + u'\n' + test->property->property.key();
        const auto [entry, isNew] = m_lists.try_emplace(key, List{m_alternatives.size()});
        if (isNew) {
            clauses.push_back({NodeKind::In, {*test->property}});
            m_alternatives.push_back(std::move(clauses));
        }
        for (const Node& item : last.operands) {
            if (&item != test->property) {
                addItem(entry->second, item);
            }
        }
    }

    void addItem(List& list, const Node& item)
    {
        Node& clause = m_alternatives[list.alternative].back();
        if (const Value value = *constantOf(item); !std::holds_alternative<Null>(value)) {
            if (!list.type.isEmpty() && list.type != describeType(value)) {
                failObstacle(
                    QString("%1 is compared with both %2 and %3, and a SQL filter that tests one fails on the other.")
                        .arg(print(clause.operands[0]), list.type, describeType(value)));
            }
            list.type = describeType(value);
        }
        if (list.items.insert(print(item)).second) {
            clause.operands.push_back(item);
        }
    }

    std::vector<std::vector<Node>> m_alternatives; ///< Each is the members of an AND.
    std::map<QString, List> m_lists;
    Properties m_parameters;
};

QString withoutSpareBlanks(const QString& text)
{
    QString compact;
    bool afterWord = false;
    for (const Token& token : tokenize(text, Language::Filter)) {
        const bool isWord = token.kind != TokenKind::Symbol;
        compact += (isWord && afterWord ? " " : "") + token.range.of(text);
        afterWord = isWord;
    }
    return compact;
}

void addSibling(Alternatives& alternatives, const CompiledRule& rule)
{
    if (rule.filter().error) {
        failObstacle("its filter is not valid.");
    }
    const Node& filter = *rule.filter().tree;
    if (matchesEverything(filter)) {
        failObstacle("it takes every message, so none is left over.");
    }
    if (!isConstant(filter)) {
        alternatives.add(filter);
    }
}

} // namespace

CatchAll generateCatchAll(const TopicRules& topic, const QString& subscription)
{
    Alternatives alternatives;
    const std::optional<std::size_t> own = topic.indexOf(subscription);
    for (std::size_t index = 0; index < topic.subscriptions().size(); ++index) {
        if (index == own || !topic.isFiltering(index)) {
            continue;
        }
        const SubscriptionRules& sibling = topic.subscriptions()[index];
        for (const auto& rule : sibling.rules) {
            try {
                addSibling(alternatives, *rule);
            } catch (const Error& error) {
                return {{}, error.within(QString("Rule '%1' of '%2'").arg(rule->name(), sibling.name)).message()};
            }
        }
    }
    SqlExpression filter = alternatives.complement();
    if (filter.text.size() > maxTextLength) {
        filter.text = withoutSpareBlanks(filter.text);
    }
    if (filter.text.size() > maxTextLength) {
        return {
            {},
            QString("The exact filter needs %1 characters, and Azure allows %2. Splitting it does not help, because "
                    "rules are alternatives. In Busbar, the topic's catch-all setting needs no rule.")
                .arg(filter.text.size())
                .arg(maxTextLength)};
    }
    if (const std::optional<Diagnostic> error = compile(filter, Language::Filter).error) {
        return {{}, "Azure would refuse the exact filter: " + error->message};
    }
    return {filter};
}

} // namespace busbar::rules
