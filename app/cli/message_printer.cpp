#include "cli/message_printer.h"

#include "cli/console.h"

namespace busbar::cli {
namespace {

/// Whether a terminal shows it as it is, rather than obeying it.
bool isPlainText(const QString& text, QStringView allowedControls)
{
    return std::ranges::none_of(text, [&](QChar character) {
        return character.category() == QChar::Other_Control && !allowedControls.contains(character);
    });
}

QString oneLine(const QString& text)
{
    return isPlainText(text, {}) ? text : QString::fromStdString(toJson(text).dump(-1, ' ', true));
}

QString bodyText(const Body& body)
{
    const QByteArray content = body.content();
    const QString text = QString::fromUtf8(content);
    if (text.toUtf8() == content && isPlainText(text, u"\t\r\n")) {
        return QString("Body (%1):\n%2").arg(counted(content.size(), "byte"), text);
    }
    return QString("Body (%1, in Base64):\n%2")
        .arg(counted(content.size(), "byte"), QString::fromLatin1(content.toBase64()));
}

QString messageText(const ReceivedMessage& received)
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
    return text + bodyText(message.body);
}

} // namespace

Option MessagePrinter::bodyOption()
{
    return {"--body", {}, "Print only each body's bytes, with a line end between two"};
}

MessagePrinter::MessagePrinter(const Arguments& arguments)
    : m_json(arguments.has("--json")), m_bodyOnly(arguments.has("--body"))
{
    arguments.allowOneOf({"--json", "--body"});
}

void MessagePrinter::print(const ReceivedMessage& received)
{
    const QByteArray separator = m_printed == 0 ? "" : "\n";
    if (m_json) {
        ReceivedMessage unlocked = received;
        unlocked.stamp.lock.reset(); // It is about to be spent.
        printJsonLine(toJson(unlocked));
    } else if (m_bodyOnly) {
        writeOutput(separator + received.message.body.content());
    } else {
        printLine(separator + messageText(received));
    }
    ++m_printed;
}

} // namespace busbar::cli
