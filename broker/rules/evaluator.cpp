#include "rules/evaluator.h"

#include "model/error.h"
#include "rules/dotnet.h"
#include "rules/like.h"
#include "rules/operators.h"
#include "rules/system_properties.h"

namespace busbar::rules {

namespace {

Verdict verdictFor(bool holds)
{
    return holds ? Verdict::True : Verdict::False;
}

} // namespace

Verdict opposite(Verdict verdict)
{
    return verdict == Verdict::True || verdict == Verdict::False ? verdictFor(verdict == Verdict::False) : verdict;
}

bool settles(NodeKind group, Verdict verdict)
{
    return verdict == Verdict::Error || verdict == verdictFor(group == NodeKind::Or);
}

Verdict combined(NodeKind group, Verdict soFar, Verdict member)
{
    return settles(group, member) || member == Verdict::Unknown ? member : soFar;
}

Verdict Evaluator::test(const Node& condition) const
{
    if (!m_trace) {
        return decide(condition);
    }
    Verdict& noted = (*m_trace)[&condition];
    noted = Verdict::Error; // Stays if decide() throws.
    noted = decide(condition);
    return noted;
}

Verdict Evaluator::verdictOf(const Node& condition) const
{
    try {
        return test(condition);
    } catch (const Error&) {
        return Verdict::Error;
    }
}

Verdict Evaluator::decide(const Node& condition) const
{
    Verdict verdict = Verdict::Unknown;
    switch (condition.kind) {
    case NodeKind::And:
    case NodeKind::Or:
        return testEach(condition);
    case NodeKind::Not:
        return opposite(test(condition.operands[0]));
    case NodeKind::IsNull:
    case NodeKind::Exists:
    case NodeKind::Correlates:
        verdict = testPresence(condition);
        break;
    case NodeKind::In:
        verdict = testList(condition);
        break;
    case NodeKind::Like:
        verdict = testPattern(condition);
        break;
    default:
        return testComparison(condition);
    }
    return condition.negated ? opposite(verdict) : verdict;
}

Verdict Evaluator::testEach(const Node& group) const
{
    Verdict verdict = verdictFor(group.kind == NodeKind::And);
    for (const Node& member : group.operands) {
        verdict = combined(group.kind, verdict, test(member));
        if (settles(group.kind, verdict)) {
            break;
        }
    }
    return verdict;
}

Verdict Evaluator::testPresence(const Node& node) const
{
    const std::optional<Value> subject = value(node.operands[0]);
    if (!subject) {
        return verdictFor(node.kind == NodeKind::IsNull);
    }
    if (node.kind == NodeKind::Correlates) {
        return verdictFor(correlates(*subject, node.operands[1].value));
    }
    return verdictFor(node.kind == NodeKind::Exists || std::holds_alternative<Null>(*subject));
}

Verdict Evaluator::testComparison(const Node& node) const
{
    const std::optional<Value> left = value(node.operands[0]);
    const std::optional<Value> right = value(node.operands[1]);
    return left && right ? verdictFor(compare(node.kind, *left, *right)) : Verdict::Unknown;
}

Verdict Evaluator::testList(const Node& node) const
{
    const std::optional<Value> subject = value(node.operands[0]);
    if (!subject) {
        return Verdict::Unknown;
    }
    Verdict verdict = Verdict::False;
    for (const Node& operand : std::span(node.operands).subspan(1)) {
        const std::optional<Value> item = value(operand);
        if (!item) {
            verdict = Verdict::Unknown;
        } else if (compare(NodeKind::Equal, *subject, *item)) {
            return Verdict::True;
        }
    }
    return verdict;
}

Verdict Evaluator::testPattern(const Node& node) const
{
    const std::optional<Value> subject = value(node.operands[0]);
    const std::optional<Value> pattern = value(node.operands[1]);
    const std::optional<Value> escape = node.operands.size() > 2 ? value(node.operands[2]) : Value();
    if (!subject || !pattern || !escape) {
        return Verdict::Unknown;
    }
    if (std::holds_alternative<Null>(*subject) || std::holds_alternative<Null>(*pattern)) {
        return Verdict::False;
    }
    return verdictFor(isLike(dotnet::text(*subject), dotnet::text(*pattern), dotnet::text(*escape)));
}

std::optional<Value> Evaluator::value(const Node& node) const
{
    switch (node.kind) {
    case NodeKind::Constant:
    case NodeKind::Parameter:
        return node.value;
    case NodeKind::Property:
        return node.system ? node.system->read(m_message, m_arrival) : userProperty(node.property.name);
    case NodeKind::NewId:
        return QUuid::createUuid();
    default:
        return computed(node);
    }
}

std::optional<Value> Evaluator::computed(const Node& node) const
{
    const std::optional<Value> first = value(node.operands[0]);
    if (isArithmetic(node.kind)) {
        const std::optional<Value> second = value(node.operands[1]);
        return first && second ? std::optional(calculate(node.kind, *first, *second)) : std::nullopt;
    }
    if (!first) {
        return std::nullopt;
    }
    if (node.kind == NodeKind::Lookup) {
        return std::holds_alternative<Null>(*first) ? std::nullopt : userProperty(dotnet::text(*first));
    }
    return applySign(node.kind, *first);
}

std::optional<Value> Evaluator::userProperty(QStringView name) const
{
    const Value* found = findProperty(m_message.properties, name, Qt::CaseInsensitive);
    return found ? std::optional(*found) : std::nullopt;
}

} // namespace busbar::rules
