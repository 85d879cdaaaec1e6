#include "topology/text.h"

#include <QFile>
#include <QStringDecoder>

namespace busbar::topology {
namespace {

constexpr qint64 largestFile = 64 * 1024 * 1024;

/// Rewrites what strict JSON lacks. Every line stays where it was, so that errors name the right one.
class JsonTidier {
public:
    JsonTidier(QStringView text, bool stringsSpanLines) : m_rest(text), m_stringsSpanLines(stringsSpanLines) {}

    QString tidied()
    {
        qsizetype lastComma = -1;
        while (!m_rest.isEmpty()) {
            const QChar next = m_rest.front();
            if (next.isSpace()) {
                copy(1);
            } else if (m_rest.startsWith(u"//")) {
                copy(std::ranges::find_if(m_rest, [](QChar end) { return end == u'\n' || end == u'\r'; }) -
                     m_rest.begin());
            } else if (m_rest.startsWith(u"/*")) {
                const qsizetype end = m_rest.indexOf(u"*/", 2);
                copy(end < 0 ? m_rest.size() : end + 2);
            } else {
                if (lastComma >= 0 && (next == u']' || next == u'}')) {
                    m_tidy[lastComma] = u' '; // Commenting out a list's last line leaves one behind.
                }
                lastComma = next == u',' ? m_tidy.size() : -1;
                copy(1);
                if (next == u'"') {
                    copyRestOfString();
                }
            }
        }
        return m_tidy;
    }

private:
    void copy(qsizetype length)
    {
        length = std::min(length, m_rest.size());
        m_tidy += m_rest.first(length);
        m_rest = m_rest.sliced(length);
    }

    void copyRestOfString()
    {
        qsizetype lineBreaks = 0;
        while (!m_rest.isEmpty() && m_rest.front() != u'"') {
            const QChar next = m_rest.front();
            if (!m_stringsSpanLines || (next != u'\n' && next != u'\r' && next != u'\t')) {
                copy(next == u'\\' ? 2 : 1);
                continue;
            }
            m_rest = m_rest.sliced(m_rest.startsWith(u"\r\n") ? 2 : 1);
            m_tidy += next == u'\t' ? "\\t" : "\\n";
            lineBreaks += next == u'\t' ? 0 : 1;
        }
        copy(1);
        m_tidy += QString(lineBreaks, u'\n');
    }

    QStringView m_rest;
    bool m_stringsSpanLines;
    QString m_tidy;
};

} // namespace

void checkFileSize(qint64 size)
{
    if (size > largestFile) {
        throw Error(ErrorKind::InvalidArgument, "A topology file may be at most 64 MiB.");
    }
}

QByteArray readBytes(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(ErrorKind::InvalidArgument, QString("Cannot read the file: %1.").arg(file.errorString()));
    }
    checkFileSize(file.size());
    QByteArray bytes = file.read(largestFile + 1);
    checkFileSize(bytes.size()); // A pipe has no size.
    return bytes;
}

QString decodeText(const QByteArray& bytes)
{
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decoder(bytes);
    if (decoder.hasError() || text.contains(QChar()) || !text.isValidUtf16()) {
        throw Error(ErrorKind::InvalidArgument,
                    "The text is in an encoding that Busbar does not read. Save it as UTF-8.");
    }
    if (QStringView(text).trimmed().isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, "The file is empty.");
    }
    return text;
}

Json parseUntidyJson(const QString& text)
{
    // Elsewhere a line break in a string is a forgotten quote, best reported where it is.
    const bool isTemplate = text.contains("deploymentTemplate.json", Qt::CaseInsensitive);
    return parseJson(JsonTidier(text, isTemplate).tidied().toUtf8());
}

} // namespace busbar::topology
