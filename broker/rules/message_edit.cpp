#include "rules/message_edit.h"

#include "model/error.h"

namespace busbar::rules {

MessageEdit::MessageEdit(MessageAction action) : m_action(std::move(action))
{
    if (!m_action.sqlAction.trimmed().isEmpty()) {
        m_repair.emplace(m_action.sqlAction);
    }
}

Message MessageEdit::applyTo(ReceivedMessage received) const
{
    Message& message = received.message;
    if (m_action.replacement) {
        const Bytes originalHead = message.originalHead;
        message = *m_action.replacement;
        message.originalHead = originalHead;
    }
    if (m_repair) {
        try {
            message = m_repair->applyTo(received);
        } catch (const Error& error) {
            throw Error(error.kind(), "The SQL action fails. " + error.message());
        }
    }
    if (m_action.newMessageId) {
        message.messageId = QUuid::createUuid().toString(QUuid::Id128);
    }
    std::erase_if(message.properties, [](const Property& property) { return isDeadLetterProperty(property.name); });
    return std::move(message);
}

} // namespace busbar::rules
