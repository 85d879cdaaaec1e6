#include "atom/xml.h"

#include "model/error.h"
#include "model/text.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

namespace busbar::atom {
namespace {

constexpr int depthLimit = 32;
constexpr qint64 elementLimit = 2'000'000;

Element readElement(QXmlStreamReader& reader, int depth, qint64& elementsRead)
{
    Element element{reader.name().toString()};
    for (const QXmlStreamAttribute& attribute : reader.attributes()) {
        element.attributes.emplaceBack(attribute.name().toString(), attribute.value().toString());
    }
    if (depth > depthLimit) {
        reader.raiseError(QString("Elements are nested more than %1 deep.").arg(depthLimit));
    } else if (++elementsRead > elementLimit) {
        reader.raiseError(QString("There are more than %1 elements.").arg(elementLimit));
    }
    while (!reader.atEnd() && reader.readNext() != QXmlStreamReader::EndElement) {
        if (reader.isCharacters()) {
            element.text += reader.text();
        } else if (reader.isStartElement()) {
            Element child = readElement(reader, depth + 1, elementsRead);
            if (child.attribute(u"nil") != "true") {
                element.add(std::move(child));
            }
        }
    }
    return element;
}

QString printable(const QString& text)
{
    static const QRegularExpression forbidden(R"([\x{0}-\x{8}\x{b}\x{c}\x{e}-\x{1f}\x{fffe}\x{ffff}])");
    return wellFormed(text).replace(forbidden, QString(QChar::ReplacementCharacter));
}

void writeElement(QXmlStreamWriter& writer, const Element& element)
{
    writer.writeStartElement(element.name);
    for (const auto& [name, value] : element.attributes) {
        writer.writeAttribute(name, printable(value));
    }
    if (!element.text.isEmpty()) {
        writer.writeCharacters(printable(element.text));
    }
    for (const Element& child : element.children) {
        writeElement(writer, child);
    }
    writer.writeEndElement();
}

} // namespace

const Element* Element::find(QStringView childName) const
{
    const auto child = std::ranges::find(children, childName, &Element::name);
    return child == children.end() ? nullptr : &*child;
}

std::optional<QString> Element::textOf(QStringView childName) const
{
    const Element* child = find(childName);
    return child ? std::optional(child->text) : std::nullopt;
}

QString Element::attribute(QStringView attributeName) const
{
    for (const auto& [key, value] : attributes) {
        if (key == attributeName) {
            return value;
        }
    }
    return {};
}

Element parseXml(const QByteArray& text)
{
    checkXmlAttributes(text);
    QXmlStreamReader reader(text);
    Element root;
    qint64 elementsRead = 0;
    while (!reader.atEnd()) {
        reader.readNext();
        if (reader.isDTD()) {
            reader.raiseError("A DTD is not allowed.");
        } else if (reader.isStartElement()) {
            root = readElement(reader, 1, elementsRead);
        }
    }
    if (reader.hasError()) {
        throw Error(ErrorKind::InvalidArgument, QString("The XML is not valid at line %1, column %2: %3")
                                                    .arg(reader.lineNumber())
                                                    .arg(reader.columnNumber())
                                                    .arg(reader.errorString()));
    }
    return root;
}

void requirePrintable(const Element& element)
{
    if (printable(element.text) != element.text) {
        throw Error(
            ErrorKind::InvalidArgument,
            QString("%1 holds a control character or the like, which Azure's XML cannot carry.").arg(element.name));
    }
    std::ranges::for_each(element.children, requirePrintable);
}

QByteArray printXml(const Element& root)
{
    QString text;
    QXmlStreamWriter writer(&text);
    writeElement(writer, root);
    return text.replace('\r', "&#xD;").toUtf8(); // A parser would turn a bare one into a line feed.
}

} // namespace busbar::atom
