#include "rules/decimals.h"

#include "rules/dotnet.h"

#include <QRegularExpression>

#include <boost/multiprecision/cpp_int.hpp>

namespace busbar::rules::decimals {

namespace {

using Digits = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

constexpr unsigned maxScale = 28;

/// `digits` divided by ten to the power of `scale`.
struct Scaled {
    Digits digits;
    unsigned scale = 0;
};

Digits powerOfTen(unsigned exponent)
{
    return boost::multiprecision::pow(Digits(10), exponent);
}

Scaled readScaled(const QString& text)
{
    static const QRegularExpression form(R"(^([-+]?)(?=\.?[0-9])([0-9]*+)\.?([0-9]*+)$)");
    const QRegularExpressionMatch parts = form.match(text);
    if (!parts.hasMatch()) {
        dotnet::fail("Input string was not in a correct format.");
    }
    const QString fraction = parts.captured(3);
    std::string written = (parts.captured(2) + fraction).toStdString();
    written.erase(0, written.find_first_not_of('0')); // They would make it octal.
    const Digits digits(written);
    return {parts.captured(1) == u'-' ? -digits : digits, static_cast<unsigned>(fraction.size())};
}

Digits divideToEven(const Digits& dividend, const Digits& divisor)
{
    Digits quotient = dividend / divisor;
    const int excess = Digits(abs(dividend % divisor) * 2).compare(abs(divisor));
    if (excess > 0 || (excess == 0 && quotient % 2 != 0)) {
        quotient += dividend.sign() * divisor.sign();
    }
    return quotient;
}

/// Drops the decimals that do not fit.
Decimal fitted(const Scaled& exact)
{
    const Digits limit = boost::multiprecision::pow(Digits(2), 96);
    unsigned scale = std::min(exact.scale, maxScale);
    Digits digits = divideToEven(exact.digits, powerOfTen(exact.scale - scale));
    while (abs(digits) >= limit) {
        if (scale == 0) {
            dotnet::fail("Value was either too large or too small for a Decimal.");
        }
        digits = divideToEven(exact.digits, powerOfTen(exact.scale - --scale));
    }
    QString text = QString::fromStdString(abs(digits).str()).rightJustified(scale + 1, u'0');
    if (scale > 0) {
        text.insert(text.size() - scale, u'.');
    }
    return Decimal::fromText(digits < 0 ? u'-' + text : text);
}

std::pair<Scaled, Scaled> aligned(const Decimal& left, const Decimal& right)
{
    const Scaled first = readScaled(left.toText());
    const Scaled second = readScaled(right.toText());
    const unsigned scale = std::max(first.scale, second.scale);
    return {{first.digits * powerOfTen(scale - first.scale), scale},
            {second.digits * powerOfTen(scale - second.scale), scale}};
}

Scaled quotientOf(const Digits& dividend, const Digits& divisor)
{
    Scaled result{divideToEven(dividend * powerOfTen(maxScale), divisor), maxScale};
    while (result.scale > 0 && result.digits % 10 == 0) {
        result = {result.digits / 10, result.scale - 1};
    }
    return result;
}

} // namespace

Decimal fromText(const QString& text)
{
    return fitted(readScaled(text));
}

Decimal rounded(const Decimal& number)
{
    const Scaled exact = readScaled(number.toText());
    return fitted({divideToEven(exact.digits, powerOfTen(exact.scale))});
}

std::strong_ordering compare(const Decimal& left, const Decimal& right)
{
    const auto [first, second] = aligned(left, right);
    return first.digits.compare(second.digits) <=> 0;
}

Decimal calculate(NodeKind operation, const Decimal& left, const Decimal& right)
{
    if (operation == NodeKind::Multiply) {
        const Scaled first = readScaled(left.toText());
        const Scaled second = readScaled(right.toText());
        return fitted({first.digits * second.digits, first.scale + second.scale});
    }
    const auto [first, second] = aligned(left, right);
    if (operation == NodeKind::Add || operation == NodeKind::Subtract) {
        return fitted({first.digits + (operation == NodeKind::Add ? second.digits : -second.digits), first.scale});
    }
    if (second.digits == 0) {
        dotnet::failDivisionByZero();
    }
    return fitted(operation == NodeKind::Divide ? quotientOf(first.digits, second.digits)
                                                : Scaled{first.digits % second.digits, first.scale});
}

} // namespace busbar::rules::decimals
