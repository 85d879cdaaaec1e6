#include "atom/envelope.h"

#include "model/error.h"

#include <QUuid>

namespace busbar::atom {
namespace {

constexpr const char* atomNamespace = "http://www.w3.org/2005/Atom";

QString atomTime(Time time)
{
    return isoTime(time).first(19) + 'Z';
}

Element plainText(const QString& name, const QString& text)
{
    return {name, text, {{"type", "text"}}};
}

Element linkTo(const QString& url, const QString& relation)
{
    return {"link", {}, {{"rel", relation}, {"href", url}}};
}

Element contentElement(Element description)
{
    Element content{"content", {}, {{"type", "application/xml"}}};
    content.add(std::move(description));
    return content;
}

Element entryElement(Entry entry, const QString& attribute, const QString& value)
{
    Element element{"entry", {}, {{attribute, value}}};
    element.add("id", entry.id);
    element.add(plainText("title", entry.title));
    if (entry.published) {
        element.add("published", atomTime(*entry.published));
    }
    element.add("updated", atomTime(entry.updated));
    if (!entry.author.isEmpty()) {
        element.add({.name = "author", .children = {{"name", entry.author}}});
    }
    element.add(linkTo(entry.selfLink, "self"));
    element.add(contentElement(std::move(entry.content)));
    return element;
}

} // namespace

Element toElement(Entry entry)
{
    return entryElement(std::move(entry), "xmlns", atomNamespace);
}

Element toElement(Feed feed)
{
    Element element{"feed", {}, {{"xmlns", atomNamespace}}};
    element.add(plainText("title", feed.title));
    element.add("id", feed.url);
    element.add("updated", atomTime(feed.updated));
    element.add(linkTo(feed.url, "self"));
    if (!feed.nextUrl.isEmpty()) {
        element.add(linkTo(feed.nextUrl, "next"));
    }
    for (Entry& entry : feed.entries) {
        element.add(entryElement(std::move(entry), "xml:base", feed.url));
    }
    return element;
}

Element nothingThereFeed(Time now)
{
    Element element{"feed", {}, {{"xmlns", atomNamespace}}};
    element.add(plainText("title", "Publicly Listed Services")); // The Go SDK compares this.
    element.add(plainText("subtitle", "No queue or topic has this name."));
    element.add("id", "uuid:" + QUuid::createUuid().toString(QUuid::WithoutBraces));
    element.add("updated", atomTime(now));
    element.add("generator", "Busbar");
    return element;
}

Element descriptionElement(const QString& name)
{
    return {name,
            {},
            {{"xmlns", "http://schemas.microsoft.com/netservices/2010/10/servicebus/connect"},
             {"xmlns:i", "http://www.w3.org/2001/XMLSchema-instance"}}};
}

Element requestEntry(Element description)
{
    requirePrintable(description);
    Element entry{"entry", {}, {{"xmlns", atomNamespace}}};
    entry.add(contentElement(std::move(description)));
    return entry;
}

const Element& contentOf(const Element& entry)
{
    const Element* content = entry.name == "entry" ? entry.find(u"content") : nullptr;
    if (!content || content->children.size() != 1) {
        throw Error(ErrorKind::InvalidArgument, "The body must be an Atom entry whose content is one description.");
    }
    return content->children.front();
}

} // namespace busbar::atom
