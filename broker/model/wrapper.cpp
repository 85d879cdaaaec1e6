#include "model/wrapper.h"

#include "model/json_parser.h"
#include "model/loose_json.h"
#include "model/text.h"

#include <QBuffer>
#include <QXmlStreamReader>

namespace busbar {
namespace {

constexpr std::size_t maxMetadata = 1000;

[[noreturn]] void refuseWrapper(const QString& cause)
{
    throw Error(ErrorKind::InvalidArgument, cause);
}

/// Returns the name in lower case.
QString wrapperMember(const QString& name)
{
    static const QStringList members{"metadata", "body", "istestrun", "testrunid", "interchangeid"};
    if (!members.contains(name, Qt::CaseInsensitive)) {
        refuseWrapper(QString("'%1' is not a member of a wrapper.").arg(name.left(80)));
    }
    return name.toLower();
}

QByteArray wrappedBody(const std::optional<QString>& base64)
{
    if (!base64) {
        refuseWrapper("It has no body.");
    }
    // XML writers break long Base64 into lines.
    auto body = QByteArray::fromBase64Encoding(base64->toLatin1().simplified().replace(' ', ""),
                                               QByteArray::AbortOnBase64DecodingErrors);
    if (!body) {
        refuseWrapper("Its body is not Base64.");
    }
    return std::move(*body);
}

void addMetadata(Wrapper& wrapper, const QString& key, const QString& value)
{
    wrapper.metadata[key] = value;
    if (wrapper.metadata.size() > maxMetadata) {
        refuseWrapper(QString("Its metadata has more than %1 items.").arg(maxMetadata));
    }
}

Wrapper parseJsonWrapper(QByteArrayView content)
{
    const Json json = parseJsonObject(content, [](const std::string& name, bool isStructured) {
        const QString member = wrapperMember(QString::fromStdString(name));
        if (isStructured && member != "metadata") {
            refuseWrapper(QString("Its '%1' is not a single value.").arg(QString::fromStdString(name)));
        }
    });
    Wrapper wrapper{.body = wrappedBody(readMember<QString>(json, "body")),
                    .isTestRun = readMember<bool>(json, "isTestRun").value_or(false),
                    .testRunId = readMember<QString>(json, "testRunId").value_or(QString()),
                    .interchangeId = readMember<QString>(json, "interchangeId").value_or(QString())};
    if (const Json* metadata = findMember(json, QLatin1String("metadata"))) {
        requireObject(*metadata);
        for (const auto& [key, value] : metadata->items()) {
            addMetadata(wrapper, QString::fromStdString(key), memberText(value));
        }
    }
    return wrapper;
}

Wrapper parseXmlWrapper(QByteArrayView content)
{
    checkXmlAttributes(content);
    QBuffer source; // From a byte array the reader would decode everything first.
    source.setData(QByteArray::fromRawData(content.data(), content.size()));
    source.open(QIODevice::ReadOnly);
    QXmlStreamReader xml(&source);
    while (!xml.atEnd() && xml.readNext() != QXmlStreamReader::StartElement) {
        if (xml.isDTD()) {
            refuseWrapper("It has a DTD.");
        }
    }
    Wrapper wrapper;
    std::optional<QString> body;
    while (xml.readNextStartElement()) {
        const QString member = wrapperMember(xml.name().toString());
        if (member == "metadata") {
            while (xml.readNextStartElement()) {
                const QString key = xml.attributes().value("Key").toString();
                addMetadata(wrapper, key, xml.readElementText());
            }
        } else if (member == "body") {
            body = xml.readElementText();
        } else if (member == "istestrun") {
            wrapper.isTestRun = xml.readElementText().trimmed().compare("true", Qt::CaseInsensitive) == 0;
        } else {
            (member == "testrunid" ? wrapper.testRunId : wrapper.interchangeId) = xml.readElementText().trimmed();
        }
    }
    while (!xml.atEnd()) {
        xml.readNext();
    }
    if (xml.hasError()) {
        refuseWrapper(QString("Line %1: %2").arg(xml.lineNumber()).arg(xml.errorString()));
    }
    wrapper.body = wrappedBody(body);
    return wrapper;
}

QByteArray printJsonWrapper(const Wrapper& wrapper)
{
    const auto textOrNull = [](const QString& text) { return text.isEmpty() ? Json() : toJson(text); };
    Json metadata = Json::object();
    for (const auto& [key, value] : wrapper.metadata) {
        metadata[key.toStdString()] = toJson(value);
    }
    return printJson({{"metadata", std::move(metadata)},
                      {"body", wrapper.body.toBase64().toStdString()},
                      {"isTestRun", wrapper.isTestRun},
                      {"testRunId", textOrNull(wrapper.testRunId)},
                      {"interchangeId", textOrNull(wrapper.interchangeId)}});
}

QByteArray printXmlWrapper(const Wrapper& wrapper)
{
    QByteArray text;
    QXmlStreamWriter xml(&text);
    xml.writeStartElement("ConnxioXmlWrapper");
    xml.writeStartElement("Metadata");
    for (const auto& [key, value] : wrapper.metadata) {
        xml.writeStartElement("Item");
        xml.writeAttribute("Key", key);
        xml.writeCharacters(value);
        xml.writeEndElement();
    }
    xml.writeEndElement();
    xml.writeTextElement("Body", QString::fromLatin1(wrapper.body.toBase64()));
    xml.writeTextElement("IsTestRun", toText(wrapper.isTestRun));
    xml.writeTextElement("TestRunId", wrapper.testRunId);
    xml.writeTextElement("InterchangeId", wrapper.interchangeId);
    xml.writeEndElement();
    if (xml.hasError()) {
        refuseWrapper("The metadata or an id holds a character that XML cannot carry.");
    }
    return text.replace('\r', "&#xD;"); // A parser would turn a bare one into a line feed.
}

} // namespace

Wrapper parseWrapper(QByteArrayView content, WrapperType type)
{
    const bool isXml = type == WrapperType::Xml;
    try {
        return isXml ? parseXmlWrapper(content) : parseJsonWrapper(content);
    } catch (const Error& error) {
        refuseWrapper(QString("The content is not %1 wrapper. %2").arg(isXml ? "an XML" : "a JSON", error.message()));
    }
}

std::optional<Wrapper> findWrapper(QByteArrayView content)
{
    const auto* start = std::ranges::find_if(content, [](char byte) { return byte > ' ' && byte <= '~'; });
    try {
        return parseWrapper(content, start != content.end() && *start == '<' ? WrapperType::Xml : WrapperType::Json);
    } catch (const Error&) {
        return std::nullopt;
    }
}

QByteArray printWrapper(const Wrapper& wrapper, WrapperType type)
{
    return type == WrapperType::Xml ? printXmlWrapper(wrapper) : printJsonWrapper(wrapper);
}

} // namespace busbar
