#include "model/error.h"
#include "model/value.h"

#include <QRegularExpression>

#include <algorithm>

// From the top bit down: the sign, 14 bits of biased exponent, and 113 bits of coefficient.

namespace busbar {
namespace {

constexpr int exponentBias = 6176;
constexpr int maxDigits = 34;

/// .NET's AMQP library shifts the exponent's upper half two bits too far. Its 29 scales then land far below any that
/// a real number has, so they can be told from the standard form.
int withoutDotNetShift(int biasedExponent)
{
    constexpr int maxScale = 28;
    const int restored = biasedExponent + ((exponentBias >> 7) - (exponentBias >> 9)) * 128;
    return restored >= exponentBias - maxScale && restored <= exponentBias ? restored : biasedExponent;
}

} // namespace

Decimal Decimal::fromText(const QString& text)
{
    static const QRegularExpression pattern(R"(\A\s*([-+]?)0*+(\d*+)(?<=\d)(?:\.(\d+))?\s*\z)");
    const auto match = pattern.match(text);
    const QString digits = match.captured(2) + match.captured(3);
    if (!match.hasMatch() || digits.size() > maxDigits) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("'%1' is not a decimal. Write it like -12.50, with at most 34 digits.").arg(text));
    }

    Decimal decimal;
    for (const QChar digit : digits) {
        int carry = digit.digitValue();
        for (std::size_t index = decimal.bits.size(); index-- > 0; carry >>= 8) {
            carry += decimal.bits[index] * 10;
            decimal.bits[index] = static_cast<quint8>(carry);
        }
    }
    const auto exponent = exponentBias - match.capturedLength(3);
    decimal.bits[0] = static_cast<quint8>((match.captured(1) == u"-" ? 0x80 : 0) | exponent >> 7);
    decimal.bits[1] |= static_cast<quint8>(exponent << 1);
    return decimal;
}

QString Decimal::toText() const
{
    const int exponent = withoutDotNetShift((bits[0] & 0x7f) << 7 | bits[1] >> 1) - exponentBias;
    auto coefficient = bits;
    coefficient[0] = 0;
    coefficient[1] &= 1;

    QString digits;
    do {
        int remainder = 0;
        for (quint8& byte : coefficient) {
            remainder = remainder << 8 | byte;
            byte = static_cast<quint8>(remainder / 10);
            remainder %= 10;
        }
        digits.prepend(QChar('0' + remainder));
    } while (coefficient != decltype(bits){});

    if (exponent < 0) {
        digits = digits.rightJustified(1 - exponent, '0');
        digits.insert(digits.size() + exponent, '.');
    } else {
        digits += QString(exponent, '0');
    }
    return (bits[0] & 0x80) != 0 ? '-' + digits : digits;
}

} // namespace busbar
