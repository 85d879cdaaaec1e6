#include "ui/messages/message_text.h"

#include <nlohmann/json.hpp>

namespace busbar::ui {
namespace {

constexpr qsizetype longestText = 256 * 1024;
constexpr qsizetype longestDump = 16 * 1024;

bool isText(QByteArrayView bytes)
{
    return bytes.isValidUtf8() && !bytes.contains('\0');
}

/// At most `size` bytes, ending between two UTF-8 characters.
QByteArray startOf(const QByteArray& bytes, qsizetype size)
{
    const qsizetype shortest = size - 3;
    while (size > shortest && size < bytes.size() && (bytes[size] & 0xc0) == 0x80) {
        --size;
    }
    return bytes.left(size);
}

/// Works on the text, since parsing and printing would respell numbers and drop repeated keys. `json` is valid.
QByteArray indentJson(const QByteArray& json)
{
    constexpr qsizetype deepestIndent = 20;
    QByteArray indented;
    qsizetype depth = 0;
    bool inString = false;
    char previous = 0;
    for (qsizetype index = 0; index < json.size(); ++index) {
        const char next = json[index];
        if (inString) {
            indented += next;
            inString = next != '"';
            if (next == '\\') {
                indented += json[++index];
            }
        } else if (!QByteArrayView(" \t\r\n").contains(next)) {
            const bool opened = previous == '{' || previous == '[';
            const bool closes = next == '}' || next == ']';
            depth += static_cast<int>(opened) - static_cast<int>(closes);
            if (opened != closes || previous == ',') {
                indented += '\n' + QByteArray(2 * std::min(depth, deepestIndent), ' ');
            } else if (previous == ':') {
                indented += ' ';
            }
            indented += next;
            inString = next == '"';
            previous = next;
        }
    }
    return indented;
}

QString hexDump(const QByteArray& bytes)
{
    constexpr qsizetype width = 16;
    QStringList lines;
    for (qsizetype offset = 0; offset < bytes.size(); offset += width) {
        QByteArray line = bytes.mid(offset, width);
        const QString hex = line.toHex(' ').leftJustified(3 * width);
        std::ranges::replace_if(line, [](char byte) { return byte < ' ' || byte > '~'; }, '.');
        lines.append(QString("%1  ").arg(offset, 4, 16, QChar('0')) + hex + ' ' + line);
    }
    return lines.join('\n');
}

} // namespace

QString stateName(const ReceivedMessage& received)
{
    if (received.stamp.state == MessageState::Active) {
        return "Active";
    }
    return received.stamp.state == MessageState::Deferred ? "Deferred" : "Scheduled";
}

QString propertyText(const Message& message, QStringView name)
{
    const Value* value = findProperty(message.properties, name, Qt::CaseSensitive);
    return value ? toText(*value) : QString();
}

QString bodyPreview(const Body& body)
{
    const QByteArray start = startOf(body.content(), 200);
    return isText(start) ? QString::fromUtf8(start).simplified() : QString(start.left(32).toHex(' '));
}

Properties systemProperties(const ReceivedMessage& received)
{
    const auto& [message, stamp] = received;
    Properties properties;
    for (const TextField& field : textFields) {
        if (const std::optional<QString>& text = message.*field.member) {
            properties.push_back({field.azureName, *text});
        }
    }
    properties.push_back({"SequenceNumber", stamp.sequenceNumber});
    properties.push_back({"EnqueuedSequenceNumber", stamp.enqueuedSequenceNumber});
    properties.push_back({"EnqueuedTimeUtc", stamp.enqueuedTime});
    if (message.scheduledEnqueueTime) {
        properties.push_back({"ScheduledEnqueueTimeUtc", *message.scheduledEnqueueTime});
    }
    if (stamp.timeToLive < never) {
        properties.push_back({"TimeToLive", Ticks(stamp.timeToLive)});
        properties.push_back({"ExpiresAtUtc", std::min(stamp.enqueuedTime + stamp.timeToLive, latestTime)});
    }
    properties.push_back({"DeliveryCount", stamp.deliveryCount});
    properties.push_back({"State", stateName(received)});
    if (!stamp.deadLetterSource.isEmpty()) {
        properties.push_back({"DeadLetterSource", stamp.deadLetterSource});
    }
    return properties;
}

BodyLanguage languageOf(QStringView text)
{
    const QStringView start = text.trimmed();
    if (start.startsWith('{') || start.startsWith('[')) {
        return BodyLanguage::Json;
    }
    return start.startsWith('<') ? BodyLanguage::Xml : BodyLanguage::Plain;
}

BodyText readableBody(const QByteArray& content)
{
    const QByteArray start = startOf(content, longestText);
    if (!isText(start)) {
        return {hexDump(start.left(longestDump)), "Binary", std::min(start.size(), longestDump)};
    }
    const QString text = QString::fromUtf8(start);
    const BodyLanguage language = languageOf(text);
    if (language == BodyLanguage::Json && nlohmann::json::accept(start.begin(), start.end())) {
        return {QString::fromUtf8(indentJson(start)), "JSON", start.size()};
    }
    return {text, language == BodyLanguage::Xml ? "XML" : "Text", start.size()};
}

} // namespace busbar::ui
