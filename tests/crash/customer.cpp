#include "crash/customer.h"

#include <QTest>

namespace busbar::test {
namespace {

std::string textOf(const Holdings& holdings)
{
    QString text;
    QDebug(&text) << holdings;
    return text.toStdString();
}

} // namespace

void Customer::verify(HttpCaller& caller)
{
    Holdings found = m_possible.back();
    for (Holdings& possible : m_possible) {
        for (const auto& [place, numbers] : found) {
            possible.try_emplace(place);
        }
    }
    const auto isPossible = [&] {
        for (auto& [place, numbers] : found) {
            numbers = observe(caller, place);
        }
        return std::ranges::count(m_possible, found) > 0;
    };
    if (!QTest::qWaitFor(isPossible, 30'000)) { // A forward or a flow may still be passing a message on.
        throw std::logic_error(std::string(m_name) + ": the broker acknowledged " + textOf(m_possible.front()) +
                               ", was asked for " + textOf(m_possible.back()) + ", and holds " + textOf(found));
    }
    m_possible = {found};
}

void Customer::proposeWithout(const QByteArray& place, int number)
{
    if (!propose()[place].removeOne(number)) {
        throw std::logic_error(place.toStdString() + " delivered " + std::to_string(number) + ", which had gone.");
    }
}

} // namespace busbar::test
