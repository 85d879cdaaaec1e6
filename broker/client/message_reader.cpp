#include "client/message_reader.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace busbar::client {
namespace {

constexpr qint64 bytesPerRead = 64 * 1024;

/// Room for Premium's largest message in Base64.
constexpr qsizetype longestMessage = 200'000'000;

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

void MessageReader::open()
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

std::optional<ReceivedMessage> MessageReader::next()
{
    if (!m_file.isOpen()) {
        open();
    }
    try {
        if (!skipToObject()) {
            return std::nullopt;
        }
        const qsizetype size = objectSize();
        ReceivedMessage message = importedMessage(parseJson(QStringView(m_text).sliced(m_start, size).toUtf8()));
        skip(size);
        return message;
    } catch (const Error& error) {
        // The parser counts from the message's start.
        static const QRegularExpression place(R"(at line (\d+), (column \d+))");
        QString cause = error.message();
        if (const QRegularExpressionMatch found = place.match(cause); found.hasMatch()) {
            const qint64 below = found.captured(1).toLongLong() - 1;
            cause.replace(found.capturedStart(), found.capturedLength(),
                          "at " + (below > 0 ? QString("line %1, ").arg(m_lineNumber + below) : QString()) +
                              found.captured(2));
        }
        throw Error(error.kind(), cause)
            .within(QString("%1, line %2").arg(QFileInfo(m_file).fileName(), QString::number(m_lineNumber)));
    }
}

bool MessageReader::skipToObject()
{
    for (bool isComment = false; has(0); skip(1)) {
        const QChar next = m_text.at(m_start);
        isComment = (isComment || (next == '/' && has(1) && m_text.at(m_start + 1) == '/')) && next != '\n';
        if (isComment || next.isSpace() || next == ',') {
            continue;
        }
        if (next == '{') {
            return true;
        }
        if (next != (m_isInArray ? ']' : '[')) {
            throw Error(ErrorKind::InvalidArgument, "Expected an object: a message in JSON.");
        }
        m_isInArray = !m_isInArray;
    }
    if (m_isInArray) {
        throw Error(ErrorKind::InvalidArgument, "The file ends before its array does.");
    }
    return false;
}

qsizetype MessageReader::objectSize()
{
    qsizetype size = 1;
    bool isInString = false;
    for (qsizetype depth = 1; depth > 0 && has(size);) {
        const QChar next = m_text.at(m_start + size++);
        if (isInString && next == '\n') {
            break; // The parser will name the fault.
        }
        if (next == '\\' && has(size)) {
            ++size;
        } else if (next == '"') {
            isInString = !isInString;
        } else if (!isInString) {
            depth += int(next == '{') - int(next == '}');
        }
    }
    return size;
}

void MessageReader::skip(qsizetype size)
{
    m_lineNumber += QStringView(m_text).sliced(m_start, size).count('\n');
    m_start += size;
}

bool MessageReader::has(qsizetype offset)
{
    while (m_start + offset >= m_text.size() && !m_file.atEnd()) {
        m_text.remove(0, std::exchange(m_start, 0));
        if (m_text.size() > longestMessage) {
            throw Error(ErrorKind::MessageTooLarge, "It is longer than 200 million characters.");
        }
        const QByteArray bytes = m_file.read(bytesPerRead);
        if (bytes.isEmpty()) {
            throw Error(ErrorKind::Storage, QString("It cannot be read: %1.").arg(m_file.errorString()));
        }
        m_text += QString(m_decoder(bytes));
        if (m_decoder.hasError()) {
            m_lineNumber += m_text.left(m_text.indexOf(QChar::ReplacementCharacter)).count('\n');
            throw Error(ErrorKind::InvalidArgument, "This is not UTF-8 text. Save the file as UTF-8.");
        }
    }
    return m_start + offset < m_text.size();
}

} // namespace busbar::client
