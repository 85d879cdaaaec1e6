#include "rules/selection.h"

#include "rules/action.h"

namespace busbar::rules {
namespace {

Node compileOrThrow(const QString& text, Language language)
{
    Parsed parsed = compile({text}, language);
    if (parsed.error) {
        const QString place =
            parsed.error->range == Range() ? QString() : " at " + positionIn(text, parsed.error->range.begin);
        throw Error(ErrorKind::InvalidArgument, parsed.error->message)
            .within(QString("The %1 is not valid%2").arg(languageName(language), place));
    }
    return std::move(*parsed.tree);
}

Arrival storedArrival(const ReceivedMessage& received)
{
    return {received.stamp.sequenceNumber, received.stamp.enqueuedTime,
            received.message.originalHead.size() + received.message.body.sections().size(), received.stamp.timeToLive};
}

bool containsText(const Message& message, const QString& text)
{
    const auto holds = [&](const QString& whole) { return whole.contains(text, Qt::CaseInsensitive); };
    return std::ranges::any_of(
               textFields,
               [&](const TextField& field) { return holds((message.*field.member).value_or(QString())); }) ||
           std::ranges::any_of(
               message.properties,
               [&](const Property& property) { return holds(property.name) || holds(toText(property.value)); }) ||
           holds(QString::fromUtf8(QByteArrayView(message.body.content())));
}

} // namespace

ContentMatcher::ContentMatcher(const MessageSelection& selection)
    : m_text(selection.text), m_sessionId(selection.sessionId)
{
    if (!selection.filter.trimmed().isEmpty()) {
        m_filter = compileOrThrow(selection.filter, Language::Filter);
    }
}

bool ContentMatcher::matches(const ReceivedMessage& received) const
{
    const Message& message = received.message;
    return (!m_sessionId || message.sessionId == m_sessionId) && (m_text.isEmpty() || containsText(message, m_text)) &&
           (!m_filter || Evaluator(message, storedArrival(received)).test(*m_filter) == Verdict::True);
}

Repair::Repair(const QString& sqlAction) : m_statements(compileOrThrow(sqlAction, Language::Action)) {}

Message Repair::applyTo(const ReceivedMessage& received) const
{
    const Arrival arrival = storedArrival(received);
    ActionRun run(received.message, arrival);
    run.run(m_statements.operands);
    if (run.failure()) {
        throw Error(ErrorKind::InvalidArgument, run.failure()->description);
    }
    return run.takeDelivered();
}

} // namespace busbar::rules
