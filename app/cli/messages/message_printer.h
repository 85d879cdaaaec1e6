#pragma once

#include "cli/command.h"
#include "model/message.h"

namespace busbar::cli {

/// A heading, and the bytes as text or, if a terminal might obey them, in Base64.
QString labelledBytes(const QString& label, const QByteArray& bytes);

/// How many messages `--count` or `--all` asks for.
qint64 wantedCount(const Arguments& arguments, qint64 usual);

/// Prints messages as text, as lines of JSON (`--json`), or their bodies alone (`--body`).
class MessagePrinter {
public:
    static Option bodyOption();

    explicit MessagePrinter(const Arguments& arguments);

    /// Returns once the message is written. Throws Error if it cannot be.
    void print(const ReceivedMessage& received, std::optional<Time> lockedUntil = {});

    qint64 printed() const { return m_printed; }

private:
    bool m_json;
    bool m_bodyOnly;
    qint64 m_printed = 0;
};

} // namespace busbar::cli
