#pragma once

#include "client/bulk_send.h"
#include "model/message_actions.h"
#include "ui/theme/theme.h"

/// The words for what is done to messages.
namespace busbar::ui {

struct ActionWords {
    QString verb;  ///< `Delete`
    QString doing; ///< `Deleting`
    QString done;  ///< `Deleted`
};
ActionWords wordsFor(ActionKind kind);

/// How some work ended, for a banner.
struct Outcome {
    State state = State::Success;
    QString text;
};

/// `Deleted 3 messages: 2 active, 1 deferred. Kept 1: It is locked.`
Outcome outcomeOf(ActionKind kind, const ActionReport& report);

/// `Sent 3 messages. Duplicate detection dropped 2.`
Outcome outcomeOf(const QString& done, const client::SendTotals& totals);

/// Of a dry run: who would get how many, and which would be kept.
Outcome forecastOf(const ActionReport& report);

/// `total: the text '5' → the number 5`
QString describeChanges(const Message& before, const Message& after);

} // namespace busbar::ui
