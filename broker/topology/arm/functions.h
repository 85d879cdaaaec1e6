#pragma once

#include "topology/arm/datum.h"

#include <functional>
#include <span>

/// The functions that need only their arguments. Those that need the template are in scope_calls.cpp.
namespace busbar::topology::arm {

/// One call's arguments. Reading through it pays for the work, and collects what the result will assume.
class Call {
public:
    /// Runs the lambda that is the argument of that index.
    using Lambdas = std::function<Datum(std::size_t index, std::span<const Datum> values)>;

    Call(Datum::List arguments, Budget& budget, Lambdas lambdas)
        : m_arguments(std::move(arguments)), m_budget(budget), m_lambdas(std::move(lambdas))
    {
    }

    const Datum::List& arguments() const { return m_arguments; }
    std::size_t count() const { return m_arguments.size(); }
    Budget& budget() { return m_budget; }
    const Assumptions& assumed() const { return m_assumed; }

    const Datum& read(const Datum& value); ///< Its type and size only.
    const Datum& operator[](std::size_t index) { return read(m_arguments.at(index)); }

    const QString& text(const Datum& value);
    const Datum::List& list(const Datum& value);
    const Datum::Members& members(const Datum& value);
    QString printed(const Datum& value);  ///< As string() gives it.
    QString identity(const Datum& value); ///< The same for equal values.

    Datum apply(std::size_t lambda, std::initializer_list<Datum> values) { return m_lambdas(lambda, values); }

    /// Pays for looking through `text` for `sought`, at its worst.
    void payForSearch(const QString& text, const QString& sought);

private:
    Datum::List m_arguments;
    Budget& m_budget;
    Lambdas m_lambdas;
    Assumptions m_assumed;
};

struct Function {
    static constexpr std::size_t many = std::numeric_limits<std::size_t>::max();

    const char* name; ///< In lower case.
    std::size_t fewest;
    std::size_t most;
    Datum (*run)(Call& call);
};

std::span<const Function> textFunctions();
std::span<const Function> collectionFunctions();
std::span<const Function> lambdaFunctions();
std::span<const Function> standInFunctions(); ///< For those whose true answer only Azure has.

const Function* findFunction(const QString& name); ///< Null if there is none.

/// Throws Error unless there are that many arguments.
void requireArguments(const QString& function, std::size_t count, std::size_t fewest, std::size_t most);

/// `container[key]`, or nothing if it has no such item.
std::optional<Datum> itemOf(const Datum& container, const Datum& key, Budget& budget);

} // namespace busbar::topology::arm
