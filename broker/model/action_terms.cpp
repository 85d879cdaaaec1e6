#include "model/action_terms.h"

#include "model/error.h"

namespace busbar {

bool relocates(ActionKind kind)
{
    return kind == ActionKind::Move || kind == ActionKind::Copy || kind == ActionKind::Resubmit ||
           kind == ActionKind::ResubmitThroughTopic;
}

bool edits(const MessageAction& action)
{
    return action.replacement || !action.sqlAction.trimmed().isEmpty() || action.newMessageId;
}

Address actionSource(const Address& source, ActionKind kind)
{
    if (kind != ActionKind::Resubmit && kind != ActionKind::ResubmitThroughTopic) {
        return source;
    }
    if (source.subQueue == SubQueue::TransferDeadLetter) {
        throw Error(ErrorKind::NotAllowed, "Transfer dead letters were meant for another entity, so they cannot be "
                                           "resubmitted here. Move them there.");
    }
    return source.deadLetters();
}

Address actionTarget(const Address& source, const MessageAction& action)
{
    if (action.kind == ActionKind::ResubmitThroughTopic) {
        return source.topic();
    }
    return action.target.value_or(source.entity());
}

void validateAction(const Address& source, const ActionRequest& request)
{
    const auto require = [](bool holds, const char* rule) {
        if (!holds) {
            throw Error(ErrorKind::InvalidArgument, rule);
        }
    };
    const MessageAction& action = request.action;
    const auto& numbers = request.selection.sequenceNumbers;
    require(action.target.has_value() == (action.kind == ActionKind::Move || action.kind == ActionKind::Copy),
            "Moving and copying need a target, and no other action takes one.");
    require(!action.target || action.target->subQueue == SubQueue::Main, "The target cannot be a dead-letter queue.");
    require(!edits(action) || relocates(action.kind), "Only moving, copying and resubmitting can change a message.");
    require(!action.replacement || (numbers && numbers->size() == 1 && numbers->front().first == numbers->front().last),
            "A replacement is for one message, selected by its sequence number.");
    require(action.kind != ActionKind::ResubmitThroughTopic || source.isSubscription(),
            "Only a subscription's dead letters can go through a topic.");
    require(action.kind != ActionKind::DeadLetter || source.subQueue == SubQueue::Main,
            "A message in a dead-letter queue cannot be dead-lettered again.");
    require(action.reason.size() <= 4096 && action.description.size() <= 4096,
            "A reason or description has at most 4096 characters.");
}

std::vector<NumberRange> rangesWithin(const MessageSelection& selection, NumberRange bounds)
{
    std::vector<NumberRange> ranges = selection.sequenceNumbers.value_or(std::vector{bounds});
    std::ranges::sort(ranges, {}, &NumberRange::first);
    std::vector<NumberRange> within;
    for (const NumberRange& range : ranges) {
        const NumberRange part{std::max(range.first, within.empty() ? bounds.first : within.back().last + 1),
                               std::min(range.last, bounds.last)};
        if (part.first <= part.last) {
            within.push_back(part);
        }
    }
    return within;
}

BrowsedMessage browsedMessage(ReceivedMessage received, std::optional<qint64> bodyLimit)
{
    const QByteArray content = received.message.body.content();
    const bool cut = bodyLimit && content.size() > *bodyLimit;
    if (cut) {
        qsizetype size = std::max<qint64>(*bodyLimit, 0);
        for (int back = 0; back < 3 && size > 0 && (static_cast<quint8>(content[size]) & 0xc0U) == 0x80U; ++back) {
            --size; // Not within a character, or text would no longer be UTF-8.
        }
        received.message.body = Body::fromData(QByteArrayView(content).first(size));
    }
    return {std::move(received), std::nullopt, content.size(), cut};
}

} // namespace busbar
