#include "http/blobs/blob_api.h"

#include "blobs/store.h"
#include "http/json_error.h"
#include "model/json.h"

#include <QRegularExpression>

namespace busbar::http {
namespace {

using blobs::Permission;

constexpr qint64 downloadPartSize = 512 * 1024;

BlobName blobNamedBy(const Request& request)
{
    return BlobName::parse(request.captures.value("container") + '/' + request.captures.value("name"));
}

blobs::BlobInfo infoOf(const blobs::Store& store, const BlobName& name)
{
    const std::optional<blobs::BlobInfo> info = store.find(name);
    if (!info) {
        throw blobs::noSuchBlob(name);
    }
    return *info;
}

/// Made from the name that will be used, so that no spelling has its signature checked for one blob and opens another.
QUrl requestedUrl(const Request& request)
{
    QUrl url;
    url.setPath("/blobs/" + blobNamedBy(request).path(), QUrl::DecodedMode);
    url.setQuery(request.query);
    return url;
}

/// Azure's storage SDKs read these.
Headers blobHeaders(const blobs::BlobInfo& info)
{
    return {{"ETag", '"' + info.version.toLatin1() + '"'},
            {"Last-Modified", httpDate(info.storedAt)},
            {"x-ms-blob-type", "BlockBlob"}};
}

/// The first and last byte that `bytes=FIRST-[LAST]` asks for. Any other form is ignored, as HTTP allows.
std::optional<std::pair<qint64, qint64>> requestedRange(const Request& request, qint64 size)
{
    static const QRegularExpression form(R"(\Abytes=(\d{1,18})-(\d{1,18})?\z)");
    const QRegularExpressionMatch range =
        form.match(request.header("x-ms-range").value_or(request.header("Range").value_or("")));
    if (!range.hasMatch()) {
        return std::nullopt;
    }
    const qint64 last = range.hasCaptured(2) ? range.captured(2).toLongLong() : size;
    return std::pair(range.captured(1).toLongLong(), std::min(last, size - 1));
}

Response rangeRefusal(qint64 size)
{
    Response refusal = jsonError(416, "InvalidRange", QString("The blob has %1 bytes.").arg(size));
    refusal.headers = {{"Content-Range", "bytes */" + QByteArray::number(size)}, {"x-ms-error-code", "InvalidRange"}};
    return refusal;
}

/// Answers with `size` bytes from `first`, holding one part at a time. It ends the connection if the blob is replaced
/// or removed on the way, so that the client never gets a mixture.
void respondWithBlob(blobs::Store& store, Exchange& exchange, const Response& head, const BlobName& name, qint64 first,
                     qint64 size)
{
    const auto read = [&store, name, version = infoOf(store, name).version,
                       end = first + size](qint64 from, const Reply<QByteArray>& reply) {
        if (store.find(name).value_or(blobs::BlobInfo()).version != version) {
            reply(blobs::noSuchBlob(name));
            return;
        }
        store.getPart(name, from, std::min(downloadPartSize, end - from),
                      {&store, [reply](const Result<blobs::Blob>& part) {
                           reply(part.ok() ? Result<QByteArray>(part.value().content) : part.error());
                       }});
    };
    read(first, exchange.reply<QByteArray>([head, read, first, size](const QByteArray& start) {
        Response response = head;
        response.body = start;
        response.rest = {size - start.size(),
                         [read, from = first + start.size()](qint64 offset, const Reply<QByteArray>& reply) {
                             read(from + offset, reply);
                         }};
        return response;
    }));
}

void download(blobs::Store& store, Exchange& exchange)
{
    const Request& request = exchange.request();
    const BlobName name = blobNamedBy(request);
    const blobs::BlobInfo info = infoOf(store, name);
    Response response{.contentType =
                          info.contentType.isEmpty() ? "application/octet-stream" : info.contentType.toUtf8(),
                      .headers = blobHeaders(info)};

    // A browser must not run a blob as a page of the broker's origin, which the broker trusts.
    response.headers.insert(response.headers.end(), {{"Content-Security-Policy", "sandbox; default-src 'none'"},
                                                     {"X-Content-Type-Options", "nosniff"},
                                                     {"Accept-Ranges", "bytes"}});
    if (request.method == "HEAD") {
        response.headers.push_back({"Content-Length", QByteArray::number(info.size)});
        exchange.respond(response);
        return;
    }
    const auto range = requestedRange(request, info.size);
    const auto [first, last] = range.value_or(std::pair(0, info.size - 1));
    if (range && first > last) {
        exchange.respond(rangeRefusal(info.size));
        return;
    }
    if (range) {
        response.status = 206;
        response.headers.push_back(
            {"Content-Range", QString("bytes %1-%2/%3").arg(first).arg(last).arg(info.size).toLatin1()});
    }
    respondWithBlob(store, exchange, response, name, first, last - first + 1);
}

/// `act` makes the answer's body, once the blob is stored.
void upload(blobs::Store& store, Exchange& exchange, std::function<QByteArray()> act)
{
    const Request& request = exchange.request();
    const BlobName name = blobNamedBy(request);
    const QByteArray type =
        request.header("x-ms-blob-content-type").value_or(request.header("Content-Type").value_or(""));
    store.put(name, {request.body, type.left(1024)}, exchange.reply<Done>([&store, name, act = std::move(act)](Done) {
        const QByteArray body = act();
        return Response{201, body.isEmpty() ? "" : "application/json", body, blobHeaders(*store.find(name))};
    }));
}

Duration validityOf(const Request& request)
{
    const std::optional<QString> text = request.parameter(u"validFor");
    const Duration validity = text ? parseDuration(QString(*text).replace('+', ' ')) : std::chrono::days(7);
    blobs::checkValidity(validity);
    return validity;
}

/// A link to read with and, if asked, one to write with.
QByteArray linksFor(blobs::Store& store, const Request& request, bool mayWrite)
{
    const auto link = [&](Permission permission) {
        const QUrl url = store.link(blobNamedBy(request), validityOf(request), permission, QUrl(request.origin));
        return toJson(url.toString(QUrl::FullyEncoded));
    };
    Json links{{"url", link(Permission::Read)}};
    if (mayWrite) {
        links["uploadUrl"] = link(Permission::Write);
    }
    return printJson(links);
}

/// Azure's APIs name a subscription of the topic `blobs`, or give their version.
bool meansBlob(const Request& request)
{
    return request.parameter(u"sig") || (!request.parameter(u"api-version") &&
                                         request.segments[1].compare("subscriptions", Qt::CaseInsensitive) != 0);
}

Response blobRefusal(const Request& request, const Error& error)
{
    return error.kind() == ErrorKind::EntityNotFound ? jsonError(404, "BlobNotFound", error.message())
                                                     : jsonRefusal(request, error);
}

Response linkRefusal(const Request& request, const Error& error)
{
    return error.kind() == ErrorKind::Unauthorized ? jsonError(403, "AuthenticationFailed", error.message())
                                                   : blobRefusal(request, error);
}

constexpr const char* blobPattern = "blobs/{container}/{name...}";

Api blobApiForTokens(blobs::Store& store)
{
    const auto admit = [](Right right, qint64 limit) {
        return [=](const Request& request) {
            request.grant.require(request.path, Right::Send);
            request.grant.require(request.path, right);
            blobNamedBy(request).validate();
            validityOf(request);
            return limit;
        };
    };
    const auto put = [&store](Exchange& exchange) {
        upload(store, exchange, [&] { return linksFor(store, exchange.request(), false); });
    };
    const auto sign = [&store](Exchange& exchange) {
        exchange.respond({200, "application/json", linksFor(store, exchange.request(), true)});
    };
    const auto isUnsigned = [](const Request& request) { return meansBlob(request) && !request.parameter(u"sig"); };
    return {Credentials::TokenOrKey,
            blobRefusal,
            {{"PUT", blobPattern, put, admit(Right::Send, largestBlob), isUnsigned},
             {"POST", blobPattern, sign, admit(Right::Listen, defaultBodyLimit), isUnsigned}}};
}

Api blobApiForLinks(blobs::Store& store)
{
    const auto get = [&store](Exchange& exchange) { download(store, exchange); };
    const auto put = [&store](Exchange& exchange) { upload(store, exchange, [] { return QByteArray(); }); };
    const auto admitReader = [&store](const Request& request) {
        store.checkLink(requestedUrl(request), Permission::Read);
        return defaultBodyLimit;
    };
    const auto admitWriter = [&store](const Request& request) {
        store.checkLink(requestedUrl(request), Permission::Write);
        if (request.parameter(u"comp") || request.header("x-ms-copy-source")) {
            throw Error(ErrorKind::InvalidArgument,
                        "A blob is uploaded whole, in one request: blocks, copies and metadata are not supported.");
        }
        return largestBlob;
    };
    const auto refuse = [](Exchange& exchange) {
        exchange.respond(methodNotAllowed(exchange.request(), "GET, HEAD, PUT"));
    };
    return {Credentials::None,
            linkRefusal,
            {{"GET", blobPattern, get, admitReader, meansBlob},
             {"HEAD", blobPattern, get, admitReader, meansBlob},
             {"PUT", blobPattern, put, admitWriter, meansBlob},
             {{}, blobPattern, refuse, {}, meansBlob}}};
}

} // namespace

std::vector<Api> blobApis(blobs::Store& store)
{
    return {blobApiForTokens(store), blobApiForLinks(store)};
}

std::vector<Route> blobControlRoutes(blobs::Store& store)
{
    const auto read = [&store](Exchange& exchange) {
        exchange.request().grant.require({}, Right::Listen);
        const BlobName name = BlobName::parse(exchange.request().parameter(u"path").value_or(""));
        respondWithBlob(store, exchange, {200, "application/octet-stream"}, name, 0, infoOf(store, name).size);
    };
    return {{"GET", "blob", read}};
}

} // namespace busbar::http
