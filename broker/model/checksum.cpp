#include "model/checksum.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace busbar {

quint64 checksum(QByteArrayView bytes, quint64 previous)
{
    auto first = static_cast<quint32>(previous >> 32U);
    auto second = static_cast<quint32>(previous);
    const auto add = [&](const char* eight) {
        const auto words = qFromLittleEndian<quint64>(eight);
        first += static_cast<quint32>(words) + second;
        second += static_cast<quint32>(words >> 32U) + first;
    };
    const char* next = bytes.begin();
    for (const char* end = next + bytes.size() / 8 * 8; next != end; next += 8) {
        add(next);
    }
    if (next != bytes.end()) {
        std::array<char, 8> padded{};
        std::copy(next, bytes.end(), padded.begin());
        add(padded.data());
    }
    return quint64{first} << 32U | second;
}

} // namespace busbar
