#include "http/admin/answers.h"

namespace busbar::http::admin {
namespace {

constexpr qint64 defaultPageSize = 100;
constexpr qint64 largestPageSize = 10'000; // As many as a namespace holds: two SDKs take a short page for the last.

Response atomAnswer(int status, const atom::Element& root)
{
    return {status, "application/atom+xml;type=" + root.name.toUtf8() + ";charset=utf-8", atom::printXml(root)};
}

QString ownUrl(const Request& request)
{
    const QString query = request.query.toString(QUrl::FullyEncoded);
    return request.urlOf(request.path) + (query.isEmpty() ? "" : '?' + query);
}

} // namespace

Address addressOf(const Request& request)
{
    Address address = request.entity();
    if (address != address.topic()) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("'%1' is not the name of a queue or topic.").arg(address.path()));
    }
    address.subscription = request.captures.value("subscription");
    return address;
}

bool isUpdate(const Request& request)
{
    return request.header("If-Match").has_value();
}

QString apiVersion(const Request& request)
{
    return request.parameter(u"api-version").value_or("2021-05");
}

QString namespaceName(const Request& request)
{
    return QUrl(request.origin).host();
}

Page::Page(const Request& request)
    : skip(request.number(u"$skip").value_or(0)),
      top(std::min(request.number(u"$top").value_or(defaultPageSize), largestPageSize))
{
}

Response entryAnswer(int status, const Request& request, atom::Entry entry)
{
    entry.id = entry.selfLink = ownUrl(request);
    const Ticks sinceYearOne = entry.updated - earliestTime;
    Response response = atomAnswer(status, atom::toElement(std::move(entry)));
    response.headers.push_back({"ETag", QByteArray::number(sinceYearOne.count())});
    return response;
}

Response feedAnswer(const Request& request, const QString& title, std::vector<atom::Entry> entries)
{
    const Page page(request);
    const QString version = "api-version=" + QUrl::toPercentEncoding(apiVersion(request));
    atom::Feed feed{.title = title, .url = ownUrl(request), .updated = wallTime(), .entries = std::move(entries)};
    if (std::ssize(feed.entries) > page.top) {
        feed.entries.resize(page.top);
        if (page.top > 0) { // The Python SDK needs all three parameters.
            feed.nextUrl = request.urlOf(request.path) + "?%24top=" + QString::number(page.top) +
                           "&%24skip=" + QString::number(page.skip + page.top) + '&' + version;
        }
    }

    const bool isNested = request.captures.contains("entity");
    const QString relativeStart = isNested ? request.segments.last() : QString("..");
    for (atom::Entry& entry : feed.entries) {
        entry.id = request.urlOf(isNested ? request.path + '/' + entry.title : entry.title) + '?' + version;
        entry.selfLink = QUrl::toPercentEncoding(relativeStart + '/' + entry.title, "/$") + '?' + version;
    }
    return atomAnswer(200, atom::toElement(std::move(feed)));
}

Response nothingThereAnswer()
{
    return atomAnswer(200, atom::nothingThereFeed(wallTime()));
}

} // namespace busbar::http::admin
