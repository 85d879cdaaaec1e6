#pragma once

#include "atom/envelope.h"
#include "support/http_client.h"

namespace busbar::test {

/// Speaks the administration API the way .NET does.
class AdminClient : public HttpClient {
public:
    using HttpClient::HttpClient;

    /// `kind` is `Queue`, `Topic`, `Subscription` or `Rule`; `elements` go inside its description.
    static QByteArray entry(const QByteArray& kind, const QByteArray& elements)
    {
        return R"(<entry xmlns="http://www.w3.org/2005/Atom"><content type="application/xml"><)" + kind +
               R"(Description xmlns:i="http://www.w3.org/2001/XMLSchema-instance" )"
               R"(xmlns="http://schemas.microsoft.com/netservices/2010/10/servicebus/connect">)" +
               elements + "</" + kind + "Description></content></entry>";
    }

    HttpResponse create(const QByteArray& kind, const QByteArray& path, const QByteArray& elements = {})
    {
        return request("PUT", path, entry(kind, elements));
    }

    HttpResponse update(const QByteArray& kind, const QByteArray& path, const QByteArray& elements)
    {
        return request("PUT", path, entry(kind, elements), {{"If-Match", "*"}});
    }

    /// Gets the entry and puts it back with one piece of its text replaced.
    HttpResponse edit(const QByteArray& path, const QByteArray& before, const QByteArray& after)
    {
        return request("PUT", path, get(path).body.replace(before, after), {{"If-Match", "*"}});
    }

    QString valueAt(const QByteArray& path, QStringView element)
    {
        return atom::contentOf(atom::parseXml(get(path).body)).textOf(element).value_or("(absent)");
    }

    QStringList titlesAt(const QByteArray& path) { return titlesIn(atom::parseXml(get(path).body)); }

    static QStringList titlesIn(const atom::Element& feed)
    {
        QStringList titles;
        for (const atom::Element& child : feed.children) {
            if (child.name == "entry") {
                titles.append(child.textOf(u"title").value_or(""));
            }
        }
        return titles;
    }
};

} // namespace busbar::test
