#include "model/wrapper.h"

#include "model/loose_json.h"

#include <QXmlStreamReader>

namespace busbar {
namespace {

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

Wrapper parseJsonWrapper(QByteArrayView content)
{
    const Json json = parseJson(content);
    if (!json.is_object()) {
        refuseWrapper("It is not an object.");
    }
    for (const auto& [key, value] : json.items()) {
        wrapperMember(QString::fromStdString(key));
    }
    Wrapper wrapper{.body = wrappedBody(readMember<QString>(json, "body")),
                    .isTestRun = readMember<bool>(json, "isTestRun").value_or(false),
                    .testRunId = readMember<QString>(json, "testRunId").value_or(QString()),
                    .interchangeId = readMember<QString>(json, "interchangeId").value_or(QString())};
    if (const Json* metadata = findMember(json, QLatin1String("metadata"))) {
        requireObject(*metadata);
        for (const auto& [key, value] : metadata->items()) {
            wrapper.metadata[QString::fromStdString(key)] = memberText(value);
        }
    }
    return wrapper;
}

Wrapper parseXmlWrapper(QByteArrayView content)
{
    QXmlStreamReader xml(content.toByteArray());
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
                wrapper.metadata[key] = xml.readElementText();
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
    return text;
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
    for (const auto parse : {parseJsonWrapper, parseXmlWrapper}) {
        try {
            return parse(content);
        } catch (const Error&) {
            continue;
        }
    }
    return std::nullopt;
}

QByteArray printWrapper(const Wrapper& wrapper, WrapperType type)
{
    return type == WrapperType::Xml ? printXmlWrapper(wrapper) : printJsonWrapper(wrapper);
}

} // namespace busbar
