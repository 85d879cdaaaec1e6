#pragma once

#include "atom/xml.h"
#include "model/time.h"

/// The Atom entries and feeds that carry the descriptions of Azure's administration API.
namespace busbar::atom {

struct Entry {
    QString id; ///< An absolute URL. The JavaScript SDK names the entity from it; the others from the title.
    QString title;
    QString selfLink;
    std::optional<Time> published;
    Time updated{};
    QString author; ///< Left out if empty.
    Element content;
};

struct Feed {
    QString title;
    QString url;
    QString nextUrl; ///< Empty on the last page.
    Time updated{};
    std::vector<Entry> entries;
};

Element toElement(Entry entry);
Element toElement(Feed feed);

/// What Azure answers, with the status 200, when asked for something under a queue or topic that does not exist.
Element nothingThereFeed(Time now);

/// An empty description, such as `QueueDescription`, with Azure's namespaces.
Element descriptionElement(const QString& name);

/// The body of a PUT. Throws Error for text that would arrive changed.
Element requestEntry(Element description);

/// The description inside an entry. Throws Error.
const Element& contentOf(const Element& entry);

} // namespace busbar::atom
