#include "ui/messages/body/printing.h"

#include "model/amqp_descriptors.h"
#include "model/amqp_reader.h"
#include "model/json.h"

namespace busbar::ui::body {
namespace {

constexpr qsizetype deepestIndent = 20;
constexpr int deepestAmqp = 64;

void startLine(QString& text, qsizetype depth)
{
    if (!text.isEmpty()) {
        text += '\n' + QString(2 * std::clamp<qsizetype>(depth, 0, deepestIndent), ' ');
    }
}

/// The JSON string that `json` starts with, or all of it if the string never ends.
QStringView leadingString(QStringView json)
{
    qsizetype end = 1;
    while (end < json.size() && json[end] != '"') {
        end += json[end] == '\\' ? 2 : 1;
    }
    return json.left(end + 1);
}

/// The tag, comment or text that `xml` starts with.
QStringView leadingXml(QStringView xml)
{
    const auto through = [xml](QStringView closer) {
        const qsizetype at = xml.indexOf(closer);
        return at < 0 ? xml : xml.first(at + closer.size());
    };
    if (!xml.startsWith('<')) {
        return xml.left(xml.indexOf('<'));
    }
    if (xml.startsWith(u"<!--")) {
        return through(u"-->");
    }
    if (xml.startsWith(u"<![CDATA[")) {
        return through(u"]]>");
    }
    QChar quote;
    qsizetype end = 1;
    for (; end < xml.size() && (xml[end] != '>' || !quote.isNull()); ++end) {
        if (xml[end] == quote) {
            quote = {};
        } else if (quote.isNull() && (xml[end] == '"' || xml[end] == '\'')) {
            quote = xml[end];
        }
    }
    return xml.left(end + 1);
}

QString quotedJson(const QString& text)
{
    return QString::fromUtf8(printJson(toJson(text.left(longestPrint))));
}

bool hasElements(const amqp::Item& item)
{
    if (item.encoded().isEmpty()) { // An array's element.
        return !item.isText() && std::holds_alternative<AmqpValue>(item.toValue());
    }
    const auto code = static_cast<quint8>(item.encoded().front());
    return code >= 0xc0 || code == 0x45;
}

QString printScalar(const Value& value)
{
    if (const auto* bytes = std::get_if<QByteArray>(&value)) {
        return "binary(" + bytes->left(longestPrint).toHex() + ')';
    }
    if (std::holds_alternative<Null>(value)) {
        return "null";
    }
    const bool isPlain = std::holds_alternative<bool>(value) || std::holds_alternative<qint64>(value);
    return isPlain ? toText(value) : typeName(value) + '(' + toText(value) + ')';
}

void printItem(QString& text, const amqp::Item& item, int depth);

void printElements(QString& text, const amqp::Item& item, int depth)
{
    text += item.isMap() ? '{' : '[';
    for (amqp::Reader elements = item.elements(); !elements.atEnd() && text.size() <= longestPrint;) {
        startLine(text, depth + 1);
        printItem(text, elements.next(), depth + 1);
        if (item.isMap()) {
            text += ": ";
            printItem(text, elements.next(), depth + 1);
        }
        if (elements.atEnd()) {
            startLine(text, depth);
        } else {
            text += ',';
        }
    }
    text += item.isMap() ? '}' : ']';
}

void printItem(QString& text, const amqp::Item& item, int depth)
{
    if (depth > deepestAmqp) {
        throw Error(ErrorKind::InvalidArgument, QString("The AMQP value nests more than %1 deep.").arg(deepestAmqp));
    }
    if (item.isDescribed()) {
        text += "described(";
        printItem(text, item.descriptorItem(), depth + 1);
        text += ") ";
        printItem(text, item.undescribed(), depth + 1);
    } else if (item.isText()) {
        text += quotedJson(item.toText());
    } else if (hasElements(item)) {
        printElements(text, item, depth);
    } else {
        text += printScalar(item.toValue());
    }
}

} // namespace

QString indentJson(QStringView json)
{
    QString text;
    qsizetype depth = 0;
    QChar previous;
    while (!json.isEmpty() && text.size() <= longestPrint) {
        const QChar next = json.front();
        const QStringView token = next == '"' ? leadingString(json) : json.first(1);
        json = json.sliced(token.size());
        if (next.isSpace()) {
            continue;
        }
        const bool opened = previous == '{' || previous == '[';
        const bool closes = next == '}' || next == ']';
        depth += static_cast<int>(opened) - static_cast<int>(closes);
        if (opened != closes || previous == ',') {
            startLine(text, depth);
        } else if (previous == ':') {
            text += ' ';
        }
        text += token;
        previous = next;
    }
    return text;
}

QString indentXml(QStringView xml)
{
    QString text;
    qsizetype depth = 0;
    bool afterText = false;
    bool afterOpening = false;
    while (!xml.isEmpty() && text.size() <= longestPrint) {
        const QStringView token = leadingXml(xml);
        xml = xml.sliced(token.size());
        if (token.trimmed().isEmpty() && !afterText && (!afterOpening || !xml.startsWith(u"</"))) {
            continue;
        }
        const bool isText = !token.startsWith('<') || token.startsWith(u"<![CDATA[");
        const bool closes = token.startsWith(u"</");
        depth -= static_cast<int>(closes);
        if (!isText && !afterText && (!closes || !afterOpening)) {
            startLine(text, depth);
        }
        text += token;
        afterText = isText;
        afterOpening =
            !isText && !closes && !token.endsWith(u"/>") && !token.startsWith(u"<?") && !token.startsWith(u"<!");
        depth += static_cast<int>(afterOpening);
    }
    return text;
}

QString hexDump(QByteArrayView bytes)
{
    constexpr qsizetype width = 16;
    const int digits = bytes.size() > 0x10000 ? 5 : 4;
    QString text;
    for (qsizetype offset = 0; offset < bytes.size() && text.size() <= longestPrint; offset += width) {
        QByteArray line = bytes.sliced(offset, std::min(width, bytes.size() - offset)).toByteArray();
        const QString hex = line.toHex(' ').leftJustified(3 * width);
        std::ranges::replace_if(line, [](char byte) { return byte < ' ' || byte > '~'; }, '.');
        startLine(text, 0);
        text += QString("%1  ").arg(offset, digits, 16, QChar('0')) + hex + ' ' + line;
    }
    return text;
}

QString printAmqp(QByteArrayView sections)
{
    QString text;
    for (amqp::Reader reader(sections); !reader.atEnd() && text.size() <= longestPrint;) {
        if (const amqp::Item section = reader.next(); section.descriptor() != amqp::descriptor::Footer) {
            startLine(text, 0);
            printItem(text, section.undescribed(), 0);
        }
    }
    return text;
}

} // namespace busbar::ui::body
