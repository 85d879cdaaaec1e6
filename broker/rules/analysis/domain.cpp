#include "rules/analysis/domain.h"

#include "rules/numbers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace busbar::rules {

namespace {

std::vector<qint64> wholePoints(const std::set<qint64>& constants, bool ordered)
{
    std::vector<qint64> points;
    if (constants.empty()) {
        return points;
    }
    if (ordered) {
        for (const qint64 constant : constants) {
            if (constant < std::numeric_limits<qint64>::max() && !constants.contains(constant + 1)) {
                points.push_back(constant + 1);
            }
        }
        if (*constants.begin() > std::numeric_limits<qint64>::min()) {
            points.push_back(*constants.begin() - 1);
        }
    } else {
        qint64 unused = 1;
        while (constants.contains(unused)) {
            ++unused;
        }
        points.push_back(unused);
    }
    points.insert(points.end(), constants.begin(), constants.end());
    return points;
}

/// A value beyond the given one: a step of 1 away, unless the value is too large to show that.
double beyond(double value, double step)
{
    return value + step != value ? value + step : std::nextafter(value, step * std::numeric_limits<double>::infinity());
}

} // namespace

bool Domain::covers(const Value& constant)
{
    if (const auto* real = std::get_if<double>(&constant)) {
        return std::isfinite(*real);
    }
    return integerOf(constant) || std::holds_alternative<QString>(constant) || std::holds_alternative<bool>(constant) ||
           std::holds_alternative<Time>(constant) || std::holds_alternative<Ticks>(constant) ||
           std::holds_alternative<Null>(constant);
}

void Domain::add(const Value& constant, bool ordered)
{
    m_ordered = m_ordered || ordered;
    if (!covers(constant)) {
        m_others.push_back(constant);
    } else if (const std::optional<qint64> integer = integerOf(constant)) {
        m_integers.insert(*integer);
    } else if (const auto* real = std::get_if<double>(&constant)) {
        m_reals.insert(*real);
    } else if (const auto* text = std::get_if<QString>(&constant)) {
        m_texts.insert(*text);
    } else if (const auto* time = std::get_if<Time>(&constant)) {
        m_times.insert(time->time_since_epoch().count());
    } else if (const auto* span = std::get_if<Ticks>(&constant)) {
        m_spans.insert(span->count());
    } else if (std::holds_alternative<bool>(constant)) {
        m_hasFlags = true;
    }
}

std::vector<Value> Domain::values(bool withFractions) const
{
    std::vector<Value> values;
    if (!m_reals.empty() || (withFractions && !m_integers.empty())) {
        addReals(values);
    } else {
        std::ranges::copy(wholePoints(m_integers, m_ordered), std::back_inserter(values));
    }
    for (const qint64 point : wholePoints(m_times, m_ordered)) {
        values.emplace_back(Time(Duration(point)));
    }
    for (const qint64 point : wholePoints(m_spans, m_ordered)) {
        values.emplace_back(Ticks(point));
    }
    if (m_hasFlags) {
        values.insert(values.end(), {true, false});
    }
    values.insert(values.end(), m_others.begin(), m_others.end());
    if (!m_texts.empty() || values.empty()) {
        QString unused = "other";
        for (int number = 2; m_texts.contains(unused); ++number) {
            unused = QString("other%1").arg(number);
        }
        values.emplace_back(unused);
        values.insert(values.end(), m_texts.begin(), m_texts.end());
    }
    return values;
}

void Domain::addReals(std::vector<Value>& values) const
{
    std::set<double> points = m_reals;
    for (const qint64 integer : m_integers) {
        points.insert(static_cast<double>(integer));
    }
    values.emplace_back(beyond(*points.rbegin(), 1));
    if (m_ordered) {
        for (auto point = std::next(points.begin()); point != points.end(); ++point) {
            values.emplace_back(std::midpoint(*std::prev(point), *point));
        }
        values.emplace_back(beyond(*points.begin(), -1));
    }
    values.insert(values.end(), m_integers.begin(), m_integers.end());
    values.insert(values.end(), m_reals.begin(), m_reals.end());
}

} // namespace busbar::rules
