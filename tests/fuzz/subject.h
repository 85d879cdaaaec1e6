#pragma once

#include "model/error.h"

#include <QByteArrayList>
#include <QRandomGenerator>

#include <optional>
#include <vector>

namespace busbar::fuzz {

/// What must hold of a parser whatever it is given. Any exception that leaves `run` is a finding, even an Error.
struct Check {
    void (*run)(const QByteArray& input);
    QByteArrayList seeds; ///< Sound inputs to start from, and those that once showed a fault.
    QByteArray (*mutate)(const QByteArray& input, QRandomGenerator& random) = nullptr; ///< See mutations.h.
};

/// Parsers that share a vocabulary. An input's first byte chooses the check, which gets the rest.
struct Subject {
    std::vector<Check> checks;
    QByteArrayList words;
};

Subject amqpSubject();
Subject rulesSubject();
Subject tokensSubject();
Subject topologySubject();
Subject wrappersSubject();
Subject bodiesSubject();

// Parts of amqpSubject().
Check connectionCheck();
Check webSocketCheck();

/// Ends the program unless the claim holds.
void require(bool holds, const char* claim);

/// The parser's result, or nothing if it refuses its input in the proper way.
template <typename Parse>
auto accepted(const Parse& parse) -> std::optional<decltype(parse())>
{
    try {
        return parse();
    } catch (const Error& error) {
        require(error.kind() != ErrorKind::Internal && !error.message().isEmpty(), "A refusal names its cause.");
        return std::nullopt;
    }
}

/// Qt drops a byte-order mark from the start of any text that it decodes, so round trips leave out what has one.
inline bool hasByteOrderMark(const QByteArray& bytes)
{
    return bytes.contains("\xef\xbb\xbf");
}

} // namespace busbar::fuzz
