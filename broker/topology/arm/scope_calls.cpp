#include "topology/arm/functions.h"
#include "topology/arm/scope.h"

namespace busbar::topology::arm {

Datum Scope::compute(const Expression& expression, const Binding* bound)
{
    if (expression.kind == Expression::Kind::Constant) {
        return expression.constant;
    }
    const Budget::Level level(m_budget);
    if (expression.kind == Expression::Kind::Call) {
        return call(expression, bound);
    }
    const Datum container = compute(expression.operands[0], bound);
    const Datum key = compute(expression.operands[1], bound);
    if (std::optional<Datum> item = itemOf(container, key, m_budget)) {
        return std::move(*item);
    }
    container.assuming(key.assumptions())
        .refuse(key.is(Datum::Type::Text) ? QString("There is no member '%1'.").arg(key.text().left(100))
                                          : QString("There is no item %1.").arg(key.integer()));
}

Datum Scope::call(const Expression& expression, const Binding* bound)
{
    static const QStringList shortCircuiting{"and", "or", "coalesce"};

    const QString& function = expression.function;
    const std::vector<Expression>& operands = expression.operands;
    m_budget.spend(std::ssize(operands) + function.size() / 32);
    if (function == u"if") {
        requireArguments(function, operands.size(), 3, 3);
        const Datum condition = compute(operands[0], bound);
        return compute(operands[condition.flag() ? 1 : 2], bound).assuming(condition.assumptions());
    }
    if (shortCircuiting.contains(function)) {
        return shortCircuit(expression, bound);
    }
    // Bicep's lists and objects become these two calls, and one failed item must not spoil the others.
    const bool builds = function == u"createobject" || function == u"createarray";
    Datum::List arguments;
    arguments.reserve(operands.size());
    for (const Expression& operand : operands) {
        const auto value = [&] { return operand.function == u"lambda" ? Datum() : compute(operand, bound); };
        arguments.push_back(builds ? deferringFailure(m_budget, value) : value());
    }
    const Function* builtIn = findFunction(function);
    if (!builtIn) {
        return callOnTemplate(function, arguments, bound);
    }
    requireArguments(function, arguments.size(), builtIn->fewest, builtIn->most);
    Call call(std::move(arguments), m_budget, [&](std::size_t index, std::span<const Datum> values) {
        return applyLambda(operands[index], values, bound);
    });
    const Datum result = builtIn->run(call);
    return result.assuming(call.assumed());
}

Datum Scope::callOnTemplate(const QString& function, const Datum::List& arguments, const Binding* bound)
{
    if (function == u"copyindex") {
        return copyIndex(arguments, bound);
    }
    if (const auto defined = m_functions.find(function.toCaseFolded()); defined != m_functions.end()) {
        return callDefined(*defined->second.json, arguments);
    }
    if (!arguments.empty() && function == u"reference") {
        return reference(arguments[0]);
    }
    if (function != u"parameters" && function != u"variables" && function != u"lambdavariables") {
        fail(QString("Busbar cannot work out %1() offline.").arg(function.left(100)));
    }
    requireArguments(function, arguments.size(), 1, 1);
    if (function == u"lambdavariables") {
        return boundValue(bound, Binding::Kind::LambdaVariable, arguments[0]);
    }
    return function == u"parameters" ? parameter(arguments[0]) : variable(arguments[0]);
}

Datum Scope::shortCircuit(const Expression& expression, const Binding* bound)
{
    const QString& function = expression.function;
    requireArguments(function, expression.operands.size(), 1, Function::many);
    Datum value;
    for (const Expression& operand : expression.operands) {
        value = compute(operand, bound).available().assuming(value.assumptions());
        if (function == u"coalesce" ? !value.is(Datum::Type::Null) : value.flag() == (function == u"or")) {
            break;
        }
    }
    return value;
}

Datum Scope::applyLambda(const Expression& lambda, std::span<const Datum> arguments, const Binding* bound,
                         std::size_t first)
{
    const Budget::Level level(m_budget);
    if (lambda.function != u"lambda") {
        fail("Expected a lambda().");
    }
    requireArguments(lambda.function, lambda.operands.size(), 1, arguments.size() + 1);
    if (first + 1 == lambda.operands.size()) {
        return compute(lambda.operands.back(), bound);
    }
    const Binding inner{Binding::Kind::LambdaVariable, lambda.operands[first].constant.text(), arguments[first], bound};
    return applyLambda(lambda, arguments, &inner, first + 1);
}

Datum Scope::callDefined(const Json& function, const Datum::List& arguments)
{
    const Json& declarations = field(function, "parameters");
    if (declarations.size() != arguments.size()) {
        fail(QString("The template's function takes %1 arguments.").arg(declarations.size()));
    }
    // It sees the variables and functions of the template, but only its own parameters.
    Definitions parameters;
    for (std::size_t index = 0; const Json& declaration : declarations) {
        const QString name = Datum::literal(field(declaration, "name"), m_budget).text();
        parameters.insert({name.toCaseFolded(), {name, &declaration, false, arguments[index++]}});
    }
    Scope inner(m_document, {}, m_budget);
    inner.m_parameters = std::move(parameters);
    return inner.evaluate(field(field(function, "output"), "value"));
}

Datum Scope::copyIndex(const Datum::List& arguments, const Binding* bound)
{
    const bool isNamed = !arguments.empty() && arguments[0].is(Datum::Type::Text);
    requireArguments("copyIndex", arguments.size(), 0, isNamed ? 2 : 1);
    const Datum index = isNamed ? boundValue(bound, Binding::Kind::ValueLoop, arguments[0])
                                : boundValue(bound, Binding::Kind::ResourceLoop, {});
    const Datum offset = arguments.size() > (isNamed ? 1U : 0U) ? arguments.back() : Datum(qint64(0));
    if (offset.integer() > std::numeric_limits<qint32>::max()) {
        fail("The offset of copyIndex() does not fit in 32 bits.");
    }
    return Datum(index.integer() + offset.integer()).assuming(offset.assumptions());
}

Datum Scope::boundValue(const Binding* bound, Binding::Kind kind, const Datum& name)
{
    const bool wantsLoop = kind != Binding::Kind::LambdaVariable;
    for (; bound; bound = bound->outer) {
        m_budget.spendText(bound->name.size());
        if (kind == Binding::Kind::ResourceLoop ? bound->kind == kind
                                                : wantsLoop == (bound->kind != Binding::Kind::LambdaVariable) &&
                                                      bound->name.compare(name.text(), Qt::CaseInsensitive) == 0) {
            return bound->value;
        }
    }
    fail(wantsLoop ? "copyIndex() is outside its copy loop." : "lambdaVariables() names no variable of its lambda.");
}

} // namespace busbar::topology::arm
