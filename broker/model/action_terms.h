#pragma once

#include "model/message_actions.h"

/// What a request about stored messages means, whichever broker carries it out.
namespace busbar {

bool relocates(ActionKind kind); ///< Whether it sends the message somewhere.
bool edits(const MessageAction& action);

/// The resubmits take an entity for its dead letters. Throws Error for their transfer dead letters.
Address actionSource(const Address& source, ActionKind kind);
Address actionTarget(const Address& source, const MessageAction& action);

/// What can be checked without the entities. `source` is from actionSource(). Throws Error.
void validateAction(const Address& source, const ActionRequest& request);

/// The selection's numbers within the bounds: in order, and without overlaps.
std::vector<NumberRange> rangesWithin(const MessageSelection& selection, NumberRange bounds);

/// With its body cut to the limit.
BrowsedMessage browsedMessage(ReceivedMessage received, std::optional<qint64> bodyLimit);

inline constexpr QStringView deadLetteredByHand = u"DeadLetteredByHand"; ///< The reason, if none is given.

} // namespace busbar
