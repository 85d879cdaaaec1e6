#include "client/message_lines.h"

#include <QFileInfo>

namespace busbar::client {
namespace {

constexpr qint64 lineChunkBytes = 64 * 1024;

/// Room for Premium's largest message in Base64.
constexpr qsizetype longestLine = 200'000'000;

} // namespace

ReceivedMessage importedMessage(Json json)
{
    requireObject(json);
    Json stamp = toJson(ReceivedMessage());
    for (const char* key : {"enqueuedTime", "deliveryCount", "state", "deadLetterSource"}) {
        if (json.contains(key)) {
            stamp[key] = json[key];
            json.erase(key);
        }
    }
    for (const char* key : {"sequenceNumber", "enqueuedSequenceNumber", "effectiveTimeToLive", "lockToken",
                            "lockedUntil", "bodySize", "journeyId"}) {
        json.erase(key);
    }
    if (json.value("bodyCut", Json()) == true) {
        throw Error(ErrorKind::InvalidArgument, "Its body was cut. Export the message whole.");
    }
    json.erase("bodyCut");

    ReceivedMessage received{fromJson<Message>(json), fromJson<ReceivedMessage>(stamp).stamp};
    if (received.stamp.enqueuedTime == Time() && received.message.scheduledEnqueueTime > wallTime()) {
        received.stamp.state = MessageState::Scheduled;
        received.stamp.enqueuedTime = *received.message.scheduledEnqueueTime;
    }
    return received;
}

void MessageLines::open()
{
    const QString path = m_file.fileName();
    if (!m_file.open(QIODevice::ReadOnly)) {
        throw Error(ErrorKind::InvalidArgument, QString("Cannot read %1: %2.").arg(path, m_file.errorString()));
    }
    if (m_file.isSequential()) {
        throw Error(ErrorKind::InvalidArgument, QString("%1 is a pipe or device, not a file.").arg(path));
    }
    m_decoder = QStringDecoder(QStringConverter::encodingForData(m_file.peek(4)).value_or(QStringConverter::Utf8));
}

std::optional<ReceivedMessage> MessageLines::next()
{
    if (!m_file.isOpen()) {
        open();
    }
    try {
        for (std::optional<QString> line = nextLine(); line; line = nextLine()) {
            if (!QStringView(*line).trimmed().isEmpty()) {
                return importedMessage(parseJson(line->toUtf8()));
            }
        }
        return std::nullopt;
    } catch (const Error& error) {
        // The parser sees one line at a time, so it always counts it as the first.
        throw Error(error.kind(), error.message().replace("at line 1, column", "at column"))
            .within(QString("%1, line %2").arg(QFileInfo(m_file).fileName()).arg(m_lineNumber));
    }
}

std::optional<QString> MessageLines::nextLine()
{
    ++m_lineNumber;
    qsizetype end = m_text.indexOf('\n', m_lineStart);
    while (end < 0 && !m_file.atEnd()) {
        m_text.remove(0, std::exchange(m_lineStart, 0));
        const qsizetype searched = m_text.size();
        const QByteArray bytes = m_file.read(lineChunkBytes);
        if (bytes.isEmpty()) {
            throw Error(ErrorKind::Storage, QString("It cannot be read: %1.").arg(m_file.errorString()));
        }
        m_text += QString(m_decoder(bytes));
        if (m_decoder.hasError()) {
            m_lineNumber += m_text.left(m_text.indexOf(QChar::ReplacementCharacter)).count('\n');
            throw Error(ErrorKind::InvalidArgument, "This is not UTF-8 text. Save the file as UTF-8.");
        }
        if (searched > longestLine) {
            throw Error(ErrorKind::MessageTooLarge, "It is longer than 200 million characters.");
        }
        end = m_text.indexOf('\n', searched);
    }
    if (m_lineStart >= m_text.size()) {
        return std::nullopt;
    }
    end = end < 0 ? m_text.size() : end;
    const qsizetype start = std::exchange(m_lineStart, end + 1);
    return m_text.sliced(start, end - start);
}

} // namespace busbar::client
