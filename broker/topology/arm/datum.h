#pragma once

#include "model/json.h"
#include "topology/arm/budget.h"

#include <memory>

namespace busbar::topology::arm {

/// What had to be made up, each as `'env' for the parameter 'env'`.
using Assumptions = QStringList;

/// Keeps the first few, so that a merge takes constant time.
void addAssumptions(Assumptions& known, const Assumptions& more);

/// A value of the template language: immutable, and cheap to copy.
///
/// Much of a template cannot be worked out offline, and most of that never reaches an entity. So a value remembers the
/// assumptions it rests on, and an item that failed is Unavailable, which is an error only for whoever reads it.
class Datum {
public:
    enum class Type : quint8 { Null, Flag, Integer, Real, Text, List, Object, Unavailable };
    using List = std::vector<Datum>;
    using Members = std::vector<std::pair<QString, Datum>>;

    Datum() = default;
    Datum(bool flag) : m_value(flag) {}
    Datum(qint64 integer) : m_value(integer) {}
    Datum(QString text) : m_value(std::move(text)) {}
    Datum(const char*) = delete; // It would be taken for a flag.
    Datum(List items);
    Datum(Members members); ///< Of two with one name, the later replaces the earlier.

    static Datum unavailable(const QString& why);
    static Datum literal(const Json& json, Budget& budget); ///< Its strings are not expressions.

    Type type() const { return static_cast<Type>(m_value.index()); }
    bool is(Type wanted) const { return type() == wanted; }

    /// These throw Error for another type. Like Azure, the first two also read `'true'` and `'10'`.
    bool flag() const;
    qint64 integer() const;
    const QString& text() const;
    const List& list() const;
    const Members& members() const;

    const Datum& available() const; ///< Throws the Error of an unavailable value.

    /// A member in any letter case; nothing if it is absent or this is no object.
    std::optional<Datum> find(const QString& name) const;

    /// Those of the value itself. Items have their own.
    const Assumptions& assumptions() const { return m_assumptions; }
    Datum assuming(const Assumptions& more) const;

    enum class Order : quint8 { AsGiven, ByName };

    /// Reads the whole value, and adds whatever any part of it assumes.
    Json toJson(Budget& budget, Assumptions& assumed, Order order = Order::AsGiven) const;

    /// Throws Error, mentioning the assumptions, which are the likely cause.
    [[noreturn]] void refuse(const QString& message) const;

private:
    struct Object;
    struct Failure {
        QString why;
    };

    [[noreturn]] void failExpecting(const char* expected) const;
    void hold(const Datum& item);

    std::variant<std::monostate, bool, qint64, double, QString, std::shared_ptr<const List>,
                 std::shared_ptr<const Object>, Failure>
        m_value;
    Assumptions m_assumptions;
    int m_depth = 0;
};

} // namespace busbar::topology::arm
