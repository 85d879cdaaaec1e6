#pragma once

#include "model/message_actions.h"
#include "rules/selection.h"

namespace busbar::rules {

/// What an action changes in a message that it sends on. Safe to share between threads.
class MessageEdit {
public:
    explicit MessageEdit(MessageAction action); ///< Throws Error for an invalid SQL action.

    /// Without its dead-letter markers. Throws Error if a statement fails.
    Message applyTo(ReceivedMessage received) const;

private:
    MessageAction m_action;
    std::optional<Repair> m_repair;
};

} // namespace busbar::rules
