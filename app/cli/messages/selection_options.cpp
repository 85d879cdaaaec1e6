#include "cli/messages/selection_options.h"

#include "cli/broker_connection.h"

namespace busbar::cli {
namespace {

/// `12` or `12-40`
NumberRange readNumberRange(const QString& text)
{
    const auto number = wholeNumber(1, std::numeric_limits<qint64>::max());
    const qsizetype dash = text.indexOf('-', 1);
    const NumberRange range{number(dash < 0 ? text : text.first(dash)), number(text.sliced(dash + 1))};
    if (range.first > range.last) {
        throw UsageError(QString("The range '%1' runs backwards.").arg(text));
    }
    return range;
}

} // namespace

Option stateOption()
{
    return {"--state", "STATE", "Only those that are active, locked, deferred or scheduled", Option::Use::Repeated};
}

std::vector<Option> conditionOptions()
{
    return {
        {"--text", "TEXT", "Only those with this in the body or a property, in any letter case"},
        {"--filter", "SQL", "Only those that this filter matches"},
        stateOption(),
        {"--session", "ID", "Only those of this session"},
    };
}

Option reasonOption()
{
    return {"--reason", "REASON", "Only the dead letters with this reason"};
}

Option numbersOption()
{
    return {"NUMBER", {}, "A sequence number, or a range such as 10-20", Option::Use::Repeated};
}

MessageSelection selectionOf(const Arguments& arguments)
{
    MessageSelection selection{
        .states = arguments.readAll("--state", named<ShownState>),
        .sessionId = arguments.read("--session", someText),
        .text = arguments.read("--text", someText).value_or(QString()),
        .filter = arguments.read("--filter", someWords).value_or(QString()),
    };
    if (arguments.has("NUMBER")) {
        selection.sequenceNumbers = arguments.readAll("NUMBER", readNumberRange);
    }
    if (arguments.has("--reason")) {
        selection.deadLetterReason = arguments.text("--reason");
    }
    return selection;
}

Address selectedSourceOf(const Arguments& arguments)
{
    const Address source = sourceOf(arguments);
    return arguments.has("--reason") && source.subQueue == SubQueue::Main ? source.deadLetters() : source;
}

} // namespace busbar::cli
