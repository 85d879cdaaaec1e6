#include "rules/dotnet.h"

#include "model/error.h"
#include "model/overloaded.h"
#include "rules/system_properties.h"

#include <QDateTime>
#include <QLocale>
#include <QTimeZone>

#include <algorithm>
#include <cmath>

namespace busbar::rules::dotnet {

namespace {

struct TypeNames {
    const char* className;
    const char* keyword = nullptr;
};

/// In the order of Value's alternatives.
constexpr TypeNames typeNames[]{{"Object", "<null>"}, {"String", "string"},   {"Boolean", "bool"}, {"Int64", "long"},
                                {"Int32", "int"},     {"Int16", "short"},     {"SByte", "sbyte"},  {"UInt64", "ulong"},
                                {"UInt32", "uint"},   {"UInt16", "ushort"},   {"Byte", "byte"},    {"Double", "double"},
                                {"Single", "float"},  {"Decimal", "decimal"}, {"Char", "char"},    {"Guid"},
                                {"DateTime"},         {"DateTimeOffset"},     {"TimeSpan"},        {"Uri"},
                                {"Byte[]", "byte[]"}, {"Object", "object"}};
static_assert(std::size(typeNames) == std::variant_size_v<Value>);

QString realText(double real, int digits)
{
    if (std::isnan(real)) {
        return "NaN";
    }
    if (std::isinf(real)) {
        return real > 0 ? "Infinity" : "-Infinity";
    }
    return QString::number(real == 0 ? 0 : real, 'G', digits);
}

QString dateText(const Value& date)
{
    const Time time = earliestTime + std::chrono::floor<Duration>(*instantOf(date));
    const QDateTime utc = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count(), QTimeZone::utc());
    return QLocale::c().toString(utc, u"M/d/yyyy h:mm:ss AP");
}

} // namespace

void fail(const QString& description)
{
    throw Error(ErrorKind::InvalidArgument, description);
}

void failDivisionByZero()
{
    fail("Attempted to divide by zero.");
}

QString className(const Value& value)
{
    return value == activeState() ? "Microsoft.ServiceBus.Messaging.MessageState"
                                  : QString("System.") + typeNames[value.index()].className;
}

QString operandName(const Value& value)
{
    const char* keyword = typeNames[value.index()].keyword;
    return keyword && value != activeState() ? keyword : className(value);
}

QString text(const Value& value)
{
    return std::visit(Overloaded{
                          [](const Null&) { return QString(); },
                          [](const QString& string) { return string; },
                          [](const bool& flag) { return QString(flag ? "True" : "False"); },
                          [](const double& real) { return realText(real, 15); },
                          [](const float& real) { return realText(real, 7); },
                          [&](const Time&) { return dateText(value); },
                          [&](const DateTimeOffset&) { return QString(dateText(value) + " +00:00"); },
                          [&](const QByteArray&) { return className(value); },
                          [&](const AmqpValue&) { return value == activeState() ? "Active" : className(value); },
                          [&](const auto&) { return toText(value); },
                      },
                      value);
}

QUuid parseGuid(const QString& text)
{
    QString digits = text.trimmed();
    if ((digits.startsWith(u'{') && digits.endsWith(u'}')) || (digits.startsWith(u'(') && digits.endsWith(u')'))) {
        digits = digits.sliced(1, digits.size() - 2);
    } else if (digits.size() == 32) {
        digits.insert(20, u'-').insert(16, u'-').insert(12, u'-').insert(8, u'-');
    }
    const QUuid guid = QUuid::fromString(digits);
    if (guid.toString(QUuid::WithoutBraces).compare(digits, Qt::CaseInsensitive) != 0) {
        fail("Guid should contain 32 digits with 4 dashes (xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx).");
    }
    return guid;
}

std::optional<Ticks> instantOf(const Value& value)
{
    if (const auto* time = std::get_if<Time>(&value)) {
        return std::clamp(*time, earliestTime, latestTime) - earliestTime;
    }
    if (const auto* offset = std::get_if<DateTimeOffset>(&value)) {
        return std::max(offset->sinceYearOne, Ticks::zero());
    }
    return std::nullopt;
}

} // namespace busbar::rules::dotnet
