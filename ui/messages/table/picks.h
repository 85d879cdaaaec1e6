#pragma once

#include "ui/messages/table/row_reader.h"

namespace busbar::ui {

/// The messages that the user has picked in a table. They are held by sequence number, because rows shift while
/// receivers work, and an action must never reach a message that merely moved into a picked row.
class Picks {
public:
    void clear() { *this = {}; }
    void pickOnly(const MessageRows& rows, int row); ///< The row of these three must be in memory.
    void toggle(const MessageRows& rows, int row);
    void extendTo(const MessageRows& rows, int row);
    void pickAll(qint64 count); ///< Also those that arrive later.

    /// Takes note of new rows, in which the old ones have moved by `shift`.
    void follow(const MessageRows& rows, int shift);

    bool contains(qint64 sequenceNumber) const;
    bool isAll() const;
    const std::vector<NumberRange>& ranges() const { return m_ranges; }

    /// Exact while they are all in memory; otherwise as it was when they were picked.
    qint64 count() const { return m_count; }

private:
    std::vector<NumberRange> m_ranges; ///< In order, and not overlapping.
    qint64 m_count = 0;
    std::optional<qint64> m_anchor; ///< Where extendTo() starts.
    int m_anchorRow = 0;
};

} // namespace busbar::ui
