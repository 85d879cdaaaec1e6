#include "ui/messages/body/reading.h"

#include "model/amqp_reader.h"
#include "model/error.h"
#include "model/wrapper.h"
#include "ui/messages/body/packing.h"
#include "ui/messages/body/printing.h"

#include <QStringDecoder>

#include <nlohmann/json.hpp>

namespace busbar::ui::body {
namespace {

constexpr qsizetype mostTextBytes = 1024 * 1024;
constexpr qsizetype longestWrapped = 8 * 1024;
constexpr qsizetype longestLine = 500;
constexpr size_t mostLayers = 5;

/// Nothing if the first `size` bytes are not text. They may end within a character.
std::optional<QString> leadingText(QByteArrayView bytes, qsizetype size = mostTextBytes)
{
    QStringDecoder decoder(QStringDecoder::encodingForData(bytes).value_or(QStringDecoder::Utf8),
                           bytes.size() > size ? QStringDecoder::Flag::Default : QStringDecoder::Flag::Stateless);
    const QString text = decoder(bytes.first(std::min(size, bytes.size())));
    return decoder.hasError() || text.contains(QChar()) ? std::nullopt : std::optional(text);
}

std::vector<Format> formatsOf(const QByteArray& bytes)
{
    const std::optional<QString> text = leadingText(bytes);
    if (!text) {
        return {Format::Hex};
    }
    const Format format = formatByStart(*text);
    const bool isWellFormed = format == Format::Json ? nlohmann::json::accept(text->toStdString())
                                                     : QStringView(*text).trimmed().endsWith('>');
    if (format != Format::Text && (isWellFormed || bytes.size() > mostTextBytes)) {
        return {format, Format::Text, Format::Hex};
    }
    return {Format::Text, Format::Hex};
}

std::optional<Layer> innerLayer(const QByteArray& bytes, qsizetype unzipLimit)
{
    if (const auto content = openGzip(bytes, unzipLimit)) {
        return Layer{"Unzipped", *content};
    }
    if (const auto content = openBinaryXml(bytes)) {
        return Layer{".NET string", *content};
    }
    if (const auto wrapper = findWrapper(bytes)) {
        return Layer{"Unwrapped", wrapper->body};
    }
    return std::nullopt;
}

/// An AMQP value or sequence that is more than a string or bytes.
bool isStructured(const Body& body)
{
    const amqp::Item first = amqp::Reader(body.sections().view()).next();
    return body.kind() != Body::Kind::Data && !first.isText() && !first.isBinary();
}

Reading readContent(const QString& name, const QByteArray& content, qsizetype unzipLimit)
{
    Reading reading;
    try {
        for (std::optional layer = Layer{name, content}; layer; layer = innerLayer(layer->bytes, unzipLimit)) {
            if (reading.layers.size() == mostLayers) {
                reading.problem = "It is packed more deeply than the viewer opens.";
                break;
            }
            layer->formats = formatsOf(layer->bytes);
            reading.layers.push_back(*layer);
        }
    } catch (const Error& error) {
        reading.problem = error.message();
    }
    return reading;
}

Reading readBody(const Body& body, qsizetype unzipLimit)
{
    const QString name = "As sent";
    try {
        if (isStructured(body)) {
            return {{Layer{name, body.sections().toByteArray(), {Format::Amqp, Format::Hex}}}};
        }
        return readContent(name, body.content(), unzipLimit);
    } catch (const Error& error) {
        return {{Layer{name, body.sections().toByteArray(), {Format::Hex}}}, error.message()};
    }
}

Layer unopenedLayer(const Body& body)
{
    try {
        return {{}, body.content(), {Format::Text}};
    } catch (const Error&) {
        return {{}, body.sections().toByteArray(), {Format::Hex}};
    }
}

QString withShortLines(QStringView text)
{
    QString broken;
    qsizetype column = 0;
    for (const QChar next : text) {
        column = next == '\n' ? 0 : column + 1;
        if (column > longestLine && !next.isLowSurrogate()) {
            broken += '\n';
            column = 1;
        }
        broken += next;
    }
    return broken;
}

QString printAs(const QByteArray& bytes, Format format)
{
    if (format == Format::Hex) {
        return hexDump(bytes);
    }
    if (format == Format::Amqp) {
        try {
            return printAmqp(bytes);
        } catch (const Error& error) {
            return error.message();
        }
    }
    QString text = leadingText(bytes).value_or(QString());
    if (format == Format::Text) {
        return text;
    }
    return format == Format::Json ? indentJson(text) : indentXml(text);
}

} // namespace

QString formatName(Format format)
{
    return std::array{"JSON", "XML", "AMQP value", "Text", "Hex"}.at(static_cast<size_t>(format));
}

Format formatByStart(QStringView text)
{
    const QStringView start = text.trimmed();
    if (start.startsWith('{') || start.startsWith('[')) {
        return Format::Json;
    }
    return start.startsWith('<') ? Format::Xml : Format::Text;
}

Reading read(const QString& name, const QByteArray& content)
{
    return readContent(name, content, largestUnzipped);
}

Reading read(const Body& body)
{
    return readBody(body, largestUnzipped);
}

Print print(const Layer& layer, Format format)
{
    const QString text = printAs(layer.bytes, format);
    const bool isLong = text.size() > longestWrapped;
    return {(isLong ? withShortLines(QStringView(text).left(longestPrint)) : text).toUtf8(),
            text.size() > longestPrint || layer.bytes.size() > mostTextBytes, isLong};
}

QString textOf(QByteArrayView bytes)
{
    return leadingText(bytes, bytes.size()).value_or(QString());
}

QString preview(const Body& body)
{
    constexpr qsizetype length = 200;
    constexpr qsizetype largestOpened = 2048;
    constexpr qsizetype unzipLimit = 256 * 1024; // It runs for each row of a table, on the window's thread.
    const Layer layer =
        body.sections().size() <= largestOpened ? readBody(body, unzipLimit).layers.back() : unopenedLayer(body);
    if (layer.formats.front() == Format::Amqp) {
        return printAs(layer.bytes, Format::Amqp).left(2 * length).simplified();
    }
    return leadingText(layer.bytes, length).value_or(layer.bytes.left(32).toHex(' ')).simplified();
}

bool isPlainText(QByteArrayView bytes)
{
    return bytes.isValidUtf8() && !bytes.contains('\0');
}

} // namespace busbar::ui::body
