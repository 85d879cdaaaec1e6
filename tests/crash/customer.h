#pragma once

#include "crash/callers.h"

#include <QRandomGenerator>

#include <deque>

namespace busbar::test {

/// What a part of the broker holds: for each place, most often an entity's path, the numbers of its contents in order.
using Holdings = std::map<QByteArray, QList<int>>;

/// One kind of client, with entities of its own. It notes what each call will leave before it makes the call, so at any
/// moment it knows all that the broker may hold: what was last acknowledged, or what a call under way makes of that.
/// Anything else is a loss, a return, a repeat, or work half done.
class Customer {
public:
    explicit Customer(const char* name) : m_name(name) {}
    virtual ~Customer() = default;
    Q_DISABLE_COPY_MOVE(Customer)

    const char* name() const { return m_name; }
    void seed(quint32 seed) { m_random.seed(seed); }

    virtual void setUp(quint16 port) = 0;

    /// Connects, makes a few calls and leaves. Throws Error if one fails; verify() must then come next.
    virtual void visit(quint16 port) = 0;

    bool hasCallUnderWay() const { return m_possible.size() > 1; }

    /// Throws std::logic_error unless the broker holds what it may.
    void verify(HttpCaller& caller);

protected:
    /// How many messages a visit leaves behind in a place.
    static constexpr qsizetype backlog = 4;

    /// By default the place is an entity.
    virtual QList<int> observe(HttpCaller& caller, const QByteArray& place) { return caller.numbersIn(place); }

    QList<int> held(const QByteArray& place) { return m_possible.back()[place]; }

    /// What the next call will leave, to be edited before it is made.
    Holdings& propose() { return m_possible.emplace_back(Holdings(m_possible.back())); }
    void proposeWithout(const QByteArray& place, int number);

    /// The oldest calls under way have been acknowledged.
    void confirm(int calls = 1) { m_possible.erase(m_possible.begin(), m_possible.begin() + calls); }

    int newNumber() { return ++m_lastNumber; }
    int below(int bound) { return m_random.bounded(bound); }

private:
    const char* m_name;
    QRandomGenerator m_random;
    std::deque<Holdings> m_possible{1};
    int m_lastNumber = 0;
};

using Customers = std::vector<std::unique_ptr<Customer>>;

void addAmqpCustomers(Customers& customers);
void addHttpCustomers(Customers& customers);
void addControlCustomers(Customers& customers);

} // namespace busbar::test
