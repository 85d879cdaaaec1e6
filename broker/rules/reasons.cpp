#include "rules/reasons.h"

#include "model/error.h"
#include "rules/clauses.h"
#include "rules/operators.h"
#include "rules/printer.h"

namespace busbar::rules {

namespace {

QString factOf(const Node& node, const std::optional<Value>& value)
{
    if (!value) {
        return print(node) + (node.kind == NodeKind::Property ? " is absent" : " is unknown");
    }
    const bool unset = node.system && std::holds_alternative<Null>(*value);
    return print(node) + (unset ? " is not set, which counts as null" : " is " + describe(*value));
}

QString operandFacts(const Node& clause, const Evaluator& evaluator)
{
    QStringList facts;
    for (const Node& operand : clause.operands) {
        if (!literalOf(operand) && operand.kind != NodeKind::Property) {
            facts << factOf(operand, evaluator.value(operand));
        }
    }
    if (const QString properties = factsOf(clause, evaluator); !properties.isEmpty()) {
        facts.prepend(properties);
    }
    return facts.isEmpty() ? "It is the same for every message" : facts.join("; ");
}

/// The value that the clause's subject cannot be compared with, if that is why it fails.
std::optional<Value> clashingValue(const Node& clause, const Node& subject, const Value& actual,
                                   const Evaluator& evaluator)
{
    for (const Node& operand : clause.operands) {
        std::optional<Value> other = &operand == &subject ? std::nullopt : evaluator.value(operand);
        try {
            if (other) {
                compare(clause.kind == NodeKind::In ? NodeKind::Equal : clause.kind, actual, *other);
            }
        } catch (const Error&) {
            return other;
        }
    }
    return std::nullopt;
}

/// Throws Error if an operand fails by itself.
QString clashIn(const Node& clause, const Evaluator& evaluator)
{
    const bool reversed =
        isComparison(clause.kind) && constantOf(clause.operands[0]) && !constantOf(clause.operands[1]);
    const Node& subject = clause.operands[reversed ? 1 : 0];
    const std::optional<Value> actual = evaluator.value(subject);
    const std::optional<Value> other = actual ? clashingValue(clause, subject, *actual, evaluator) : std::nullopt;
    if (!other) {
        return {};
    }
    const QString fact = factOf(subject, actual);
    if (actual->index() == other->index()) {
        return QString("%1, and %2 cannot be ordered with %3").arg(fact, describeType(*actual), symbolOf(clause.kind));
    }
    const bool involvesGuid = std::holds_alternative<QUuid>(*actual) || std::holds_alternative<QUuid>(*other);
    if (involvesGuid || describeType(*actual) == describeType(*other)) {
        return QString("%1, which %2 cannot compare with %3").arg(fact, symbolOf(clause.kind), describe(*other));
    }
    return fact + ", not " + describeType(*other);
}

QString failureReason(const Node& clause, const Evaluator& evaluator, const Error& error)
{
    QString description = error.message();
    try {
        if (QString clash = clashIn(clause, evaluator); !clash.isEmpty()) {
            return clash;
        }
    } catch (const Error& inner) {
        description = inner.message();
    }
    if (description.endsWith(u'.')) {
        description.chop(1);
    }
    const QString facts = factsOf(clause, evaluator);
    return facts.isEmpty() ? description : facts + " (" + description + u')';
}

/// Why a value that looks right is not equal.
QString nearMiss(const Node& clause, const Evaluator& evaluator)
{
    const std::optional<PropertyTest> test = demandsEquality(clause) ? propertyTestOf(clause) : std::nullopt;
    const std::optional<Value> actual = test ? evaluator.value(*test->property) : std::nullopt;
    if (!actual || std::holds_alternative<Null>(*actual)) {
        return {};
    }
    for (const Value& wanted : test->constants) {
        if (clause.kind == NodeKind::Correlates && describeType(wanted) != describeType(*actual)) {
            return ", not " + describeType(wanted) + ", and a correlation filter does not convert";
        }
        if (toText(wanted).trimmed().compare(toText(*actual).trimmed(), Qt::CaseInsensitive) == 0) {
            return ", and letter case and blanks count";
        }
    }
    return {};
}

} // namespace

QString reasonFor(const Node& clause, const Evaluator& evaluator)
{
    Verdict verdict = Verdict::Unknown;
    try {
        verdict = evaluator.test(clause);
    } catch (const Error& error) {
        return failureReason(clause, evaluator, error);
    }
    QString facts;
    try {
        facts = operandFacts(clause, evaluator);
    } catch (const Error&) {
        facts = factsOf(clause, evaluator); // The operand that fails is an item that IN never reached.
    }
    if (verdict == Verdict::Unknown) {
        return facts + ", so this is neither true nor false";
    }
    if (clause.kind == NodeKind::Exists && clause.operands[0].system) {
        return facts + ", and EXISTS is true of every system property";
    }
    return verdict == Verdict::False ? facts + nearMiss(clause, evaluator) : facts;
}

QString factsOf(const Node& node, const Evaluator& evaluator)
{
    QStringList facts;
    for (const Node* property : propertiesIn(node)) {
        facts << factOf(*property, evaluator.value(*property));
    }
    return listInWords(facts);
}

QString listInWords(QStringList items)
{
    constexpr qsizetype mostNamed = 8;
    if (items.size() > mostNamed + 1) {
        items = items.first(mostNamed) << QString("%1 more").arg(items.size() - mostNamed);
    }
    return items.size() < 2 ? items.join(QString()) : items.first(items.size() - 1).join(", ") + " and " + items.last();
}

QString counted(qint64 count, const QString& one, const QString& many)
{
    return QString::number(count) + u' ' + (count == 1 ? one : many);
}

} // namespace busbar::rules
