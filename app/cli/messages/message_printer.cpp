#include "cli/messages/message_printer.h"

#include "cli/console.h"

namespace busbar::cli {
namespace {

QString messageText(const ReceivedMessage& received, std::optional<Time> lockedUntil)
{
    const Message& message = received.message;
    const Stamp& stamp = received.stamp;
    Table fields{{"EnqueuedTime", isoTime(stamp.enqueuedTime)}};
    for (const TextField& field : textFields) {
        if (const std::optional<QString>& value = message.*field.member) {
            fields.push_back({field.azureName, oneLine(*value)});
        }
    }
    if (stamp.timeToLive != never) {
        fields.push_back({"TimeToLive", formatDuration(stamp.timeToLive)});
    }
    if (message.scheduledEnqueueTime) {
        fields.push_back({"ScheduledEnqueueTime", isoTime(*message.scheduledEnqueueTime)});
    }
    if (stamp.state != MessageState::Active) {
        fields.push_back({"State", stamp.state == MessageState::Deferred ? "deferred" : "scheduled"});
    }
    if (lockedUntil) {
        fields.push_back({"LockedUntil", isoTime(*lockedUntil)});
    }
    if (stamp.deliveryCount > 0) {
        fields.push_back({"EarlierDeliveries", QString::number(stamp.deliveryCount)});
    }
    if (!stamp.deadLetterSource.isEmpty()) {
        fields.push_back({"DeadLetterSource", oneLine(stamp.deadLetterSource)});
    }

    QString text = QString("Message %1\n").arg(stamp.sequenceNumber) + formatTable(fields, "  ");
    if (!message.properties.empty()) {
        Table properties;
        for (const Property& property : message.properties) {
            properties.push_back({oneLine(property.name), typeName(property.value), oneLine(toText(property.value))});
        }
        text += "Properties:\n" + formatTable(properties, "  ");
    }
    return text + labelledBytes("Body", message.body.content());
}

} // namespace

QString labelledBytes(const QString& label, const QByteArray& bytes)
{
    const QString text = QString::fromUtf8(bytes);
    if (text.toUtf8() == bytes && isPlainText(text, u"\t\r\n")) {
        return QString("%1 (%2):\n%3").arg(label, counted(bytes.size(), "byte"), text);
    }
    return QString("%1 (%2, in Base64):\n%3")
        .arg(label, counted(bytes.size(), "byte"), QString::fromLatin1(bytes.toBase64()));
}

qint64 wantedCount(const Arguments& arguments, qint64 usual)
{
    constexpr qint64 all = std::numeric_limits<qint64>::max();
    arguments.allowOneOf({"--count", "--all"});
    return arguments.has("--all") ? all : arguments.read("--count", wholeNumber(1, all)).value_or(usual);
}

Option MessagePrinter::bodyOption()
{
    return {"--body", {}, "Print only each body's bytes, with a line end between two"};
}

MessagePrinter::MessagePrinter(const Arguments& arguments)
    : m_json(arguments.has("--json")), m_bodyOnly(arguments.has("--body"))
{
    arguments.allowOneOf({"--json", "--body"});
}

void MessagePrinter::print(const ReceivedMessage& received, std::optional<Time> lockedUntil)
{
    const QByteArray separator = m_printed == 0 ? "" : "\n";
    if (m_json) {
        ReceivedMessage unlocked = received;
        unlocked.stamp.lock.reset(); // It is about to be spent.
        Json json = toJson(unlocked);
        if (lockedUntil) {
            json["lockedUntil"] = toJson(*lockedUntil);
        }
        printJsonLine(json);
    } else if (m_bodyOnly) {
        writeOutput(separator + received.message.body.content());
    } else {
        printLine(separator + messageText(received, lockedUntil));
    }
    ++m_printed;
}

} // namespace busbar::cli
