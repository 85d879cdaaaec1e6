#pragma once

#include "model/json.h"

/// Looking at stored messages and sessions. Nothing here changes a message, a lock or a delivery count.
namespace busbar {

/// What a user is told of a message. A locked one is Locked, whether it is active or deferred.
enum class ShownState : quint8 { Active, Locked, Deferred, Scheduled };
QStringList namesOf(ShownState);
ShownState shownState(MessageState state, bool locked);

struct StateCounts {
    qint64 active = 0;
    qint64 locked = 0;
    qint64 deferred = 0;
    qint64 scheduled = 0;

    qint64 total() const { return active + locked + deferred + scheduled; }
    qint64& operator[](ShownState state);
    StateCounts& operator+=(const StateCounts& other);
    bool operator==(const StateCounts&) const = default;
};
BUSBAR_DECLARE_JSON(StateCounts);

struct BrowsedMessage {
    ReceivedMessage received;
    std::optional<Time> lockedUntil;
    qint64 bodySize = 0;  ///< Of the whole content, in bytes.
    bool bodyCut = false; ///< The body is only the start of the content, as data. Peek for the real one.
    QString journeyId;    ///< In the trace; empty where there is none.

    ShownState state() const;
};
BUSBAR_DECLARE_JSON(BrowsedMessage); ///< The message's fields and these in one object.

struct BrowseRequest {
    qint64 position = 0;                      ///< 0 is the oldest message.
    std::optional<qint64> fromSequenceNumber; ///< In place of a position.
    qint64 count = 100;                       ///< At most 1,000 are answered, and fewer if they are large.
    std::optional<qint64> bodyLimit;          ///< Longer bodies are cut to so many bytes.
};
BUSBAR_DECLARE_JSON(BrowseRequest);

struct BrowsePage {
    StateCounts counts;  ///< Of the whole queue.
    qint64 position = 0; ///< Of the first message.
    std::vector<BrowsedMessage> messages;
};
BUSBAR_DECLARE_JSON(BrowsePage);

/// Sequence numbers, both ends included.
struct NumberRange {
    qint64 first = 0;
    qint64 last = 0;
    bool operator==(const NumberRange&) const = default;
};
BUSBAR_DECLARE_JSON(NumberRange); ///< `[first, last]`, or one number.

/// The messages that meet every condition that is set; all of them if none is.
struct MessageSelection {
    std::optional<std::vector<NumberRange>> sequenceNumbers;
    std::vector<ShownState> states;
    std::optional<QString> sessionId;
    std::optional<QString> deadLetterReason; ///< Empty for dead letters that were given none.
    QString text;                            ///< In the body, a field, or a property's name or value, in any case.
    QString filter;                          ///< SQL, as in a rule. A message on which it fails is not selected.

    static MessageSelection of(const std::vector<qint64>& sequenceNumbers);
    bool operator==(const MessageSelection&) const = default;
};
BUSBAR_DECLARE_JSON(MessageSelection);

/// Long work goes a slice a call: pass each answer's `rest` to the next call, until there is none. To cancel, stop.
/// The first call fixes the end, so messages that arrive meanwhile are left out.
struct Progress {
    qint64 examined = 0;  ///< In this slice, selected or not.
    qint64 remaining = 0; ///< Yet to be examined.
    std::optional<NumberRange> rest;
};
BUSBAR_DECLARE_JSON(Progress);

struct SearchRequest {
    MessageSelection selection;
    std::optional<NumberRange> rest;
    qint64 count = 100; ///< The slice ends at so many matches, or 1,000. With 0, matches are only counted.
    std::optional<qint64> bodyLimit;
};
BUSBAR_DECLARE_JSON(SearchRequest);

struct SearchSlice {
    std::vector<BrowsedMessage> messages; ///< May be empty although more follow.
    qint64 matches = 0;
    qint64 filterFailures = 0; ///< Messages on which the filter could not be evaluated.
    QString firstFilterFailure;
    Progress progress;
};
BUSBAR_DECLARE_JSON(SearchSlice);

struct DeadLetterGroup {
    QString reason;
    QString description; ///< Of its oldest message.
    qint64 count = 0;
    bool operator==(const DeadLetterGroup&) const = default;
};
BUSBAR_DECLARE_JSON(DeadLetterGroup);

struct SessionInfo {
    QString id;
    qint64 messages = 0;
    QString holder; ///< The client that has locked it.
    std::optional<Time> lockedUntil;
    std::optional<Time> stateUpdatedAt; ///< Empty if it has no state.
    qint64 stateSize = 0;
    std::optional<QByteArray> state; ///< Only when one session was asked for.
    bool operator==(const SessionInfo&) const = default;
};
BUSBAR_DECLARE_JSON(SessionInfo);

} // namespace busbar
