#pragma once

#include "topology/arm/expression.h"

#include <functional>
#include <map>
#include <span>

namespace busbar::topology::arm {

/// One of the names that are bound around an expression. Each points to the next one outside it.
struct Binding {
    enum class Kind : quint8 { ResourceLoop, ValueLoop, LambdaVariable };

    Kind kind;
    QString name;
    Datum value;
    const Binding* outer;
};

/// One template with its arguments. Parameters and variables are worked out when first used, so what no entity needs
/// can do no harm. Everything throws Error. The JSON and the budget must outlive it.
class Scope {
public:
    /// `arguments` has the form of a parameter file's `parameters`: `{"name": {"value": ...}}`.
    Scope(const Json& document, Datum arguments, Budget& budget);

    /// Any part of the template, with its expressions and its `copy` lists. The items that fail are Unavailable.
    Datum evaluate(const Json& json, const Binding* bound = nullptr);

    /// The same, but its own failure too is put off.
    Datum evaluateLazily(const Json& json, const Binding* bound);

    /// An object's member in any letter case; null if absent.
    const Json& field(const Json& object, const char* name);

    using Visit = std::function<void(const Binding* bound, bool isDeployed)>;

    /// Calls `visit` for each copy of a resource, saying whether its condition holds. Returns what was assumed in
    /// deciding on their number and conditions.
    Assumptions forEachCopy(const Json& resource, const Binding* bound, const Visit& visit);

    /// The scope of a nested deployment's template; null if it shares this one.
    std::unique_ptr<Scope> enter(const Json& deployment, const Binding* bound);

private:
    struct Definition {
        QString name;
        const Json* json = nullptr;
        bool isLoop = false;
        std::optional<Datum> value;
    };
    using Definitions = std::map<QString, Definition>; ///< By folded name.

    struct Module {
        const Json* deployment = nullptr;
        std::optional<Binding> loop;
        std::optional<Datum> state; ///< What reference() gives.
    };

    // In scope.cpp: the parts of a template.
    void define(Definitions& definitions, const QString& name, const Json& json, bool isLoop = false);
    Datum lookUp(Definitions& definitions, const char* noun, const Datum& name,
                 const std::function<Datum(const Definition&)>& work);
    Datum parameter(const Datum& name);
    Datum valueOfParameter(const Definition& definition);
    const Json& declared(const Json& parameter, const char* key);
    Datum variable(const Datum& name);
    Datum evaluateObject(const Json& object, const Binding* bound);
    Datum evaluateLoop(const Json& loop, const Binding* bound, Binding::Kind kind = Binding::Kind::ValueLoop);
    Assumptions repeat(const Json& loop, Binding::Kind kind, const Binding* bound,
                       const std::function<void(const Binding*)>& visit);

    // In scope_modules.cpp: the outputs of nested deployments.
    Datum reference(const Datum& id);
    void findModules();
    Datum outputsOf(const Module& module);

    // In scope_calls.cpp: expressions.
    Datum compute(const Expression& expression, const Binding* bound);
    Datum call(const Expression& expression, const Binding* bound);
    Datum callOnTemplate(const QString& function, const Datum::List& arguments, const Binding* bound);
    Datum shortCircuit(const Expression& expression, const Binding* bound);
    Datum callDefined(const Json& function, const Datum::List& arguments);
    Datum applyLambda(const Expression& lambda, std::span<const Datum> arguments, const Binding* bound,
                      std::size_t first = 0);
    Datum copyIndex(const Datum::List& arguments, const Binding* bound);
    Datum boundValue(const Binding* bound, Binding::Kind kind, const Datum& name);

    const Json& m_document;
    Datum m_arguments;
    Budget& m_budget;
    Definitions m_parameters;
    Definitions m_variables;
    Definitions m_functions;
    std::optional<std::map<QString, Module>> m_modules; ///< By folded name and symbol; found on first need.
};

/// Returns what `work` does, or its Error as an unavailable value. A limit's Error passes through.
Datum deferringFailure(Budget& budget, const std::function<Datum()>& work);

} // namespace busbar::topology::arm
