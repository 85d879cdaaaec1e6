#pragma once

#include "client/namespace.h"
#include "model/browsing.h"

namespace busbar::ui {

inline qint64 numberOf(const BrowsedMessage& message)
{
    return message.received.stamp.sequenceNumber;
}

/// The part of a list of messages that is in memory.
struct MessageRows {
    int count = 0; ///< Of the whole list.
    int first = 0; ///< The row of the first message below.
    std::vector<BrowsedMessage> messages;

    int end() const { return first + static_cast<int>(messages.size()); }
    const BrowsedMessage* at(int row) const;       ///< Null if it is not in memory.
    int firstRowFrom(qint64 sequenceNumber) const; ///< Among those in memory; end() if there is none.
    std::optional<int> rowOf(qint64 sequenceNumber) const;
};

/// How far a search has got.
struct SearchTally {
    qint64 matches = 0;
    qint64 examined = 0;
    bool isRunning = false;
    bool isComplete = false; ///< Every message was examined.
    qint64 filterFailures = 0;
    QString firstFilterFailure;
};

/// Keeps a table's rows in step with the broker, at a pace that the broker and the window can keep.
class RowReader : public QObject {
    Q_OBJECT

public:
    static constexpr qint64 bodyLimit = 2000;

    virtual void setRowsInView(int first, int last) = 0;
    virtual void markStale() = 0; ///< Reads again after a pause.
    virtual void refresh() = 0;   ///< Reads again now.

    /// Brings that message, or the next one, into memory, and then emits arrived().
    virtual void seek(qint64 sequenceNumber) = 0;

    virtual std::optional<SearchTally> tally() const { return std::nullopt; }

signals:
    void rowsRead(const busbar::ui::MessageRows& rows);
    void arrived(qint64 sequenceNumber);
    void tallied();
    void failed(const busbar::Error& error);
};

} // namespace busbar::ui
