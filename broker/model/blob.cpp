#include "model/blob.h"

#include "model/error.h"
#include "model/message_codec.h"

#include <QRegularExpression>

namespace busbar {
namespace {

constexpr qsizetype largestLinkBody = 4096;

bool holdsBytes(const Bytes& bytes, std::string_view part)
{
    return std::string_view(bytes.data(), bytes.size()).find(part) != std::string_view::npos;
}

bool mayHoldBlobLink(const Bytes& body)
{
    return body.size() <= largestLinkBody && holdsBytes(body, "/blobs");
}

} // namespace

BlobName BlobName::parse(const QString& path)
{
    return {path.section('/', 0, 0).toLower(), path.section('/', 1)};
}

std::optional<BlobName> BlobName::inUrl(const QUrl& url)
{
    const QLatin1String prefix("/blobs/");
    const QString path = url.path();
    const BlobName blob = parse(path.mid(prefix.size()));
    return path.startsWith(prefix, Qt::CaseInsensitive) && !blob.name.isEmpty() ? std::optional(blob) : std::nullopt;
}

void BlobName::validate() const
{
    static const QRegularExpression containerForm(R"(\A[a-z0-9-]{1,63}\z)");
    static const QRegularExpression flaw(R"([\x00-\x1f\x7f]|(\A|/)\.{0,2}(/|\z))");
    if (!containerForm.match(container).hasMatch()) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("'%1' is not a valid container name. Use up to 63 letters, digits and '-'.")
                        .arg(container.left(80)));
    }
    if (name.size() > 1024 || name.contains(flaw)) {
        throw Error(ErrorKind::InvalidArgument, "A blob's name has up to 1,024 characters, with no control character "
                                                "and no segment that is empty, '.' or '..'.");
    }
}

std::optional<BlobName> claimedBlob(const Message& message)
{
    const auto text = [&](QStringView name) {
        return std::get_if<QString>(findProperty(message.properties, name, Qt::CaseSensitive));
    };
    if (const QString *container = text(claimContainerProperty), *name = text(claimBlobProperty); container && name) {
        return BlobName{container->toLower(), *name};
    }
    if (!mayHoldBlobLink(message.body.sections())) {
        return std::nullopt;
    }
    static const QRegularExpression link(R"((https?://[^\s"/]+/blobs/[^\s"?]+)\?[^\s"]*sig=)");
    const QRegularExpressionMatch found = link.match(QString::fromUtf8(message.body.content()).replace("\\/", "/"));
    return found.hasMatch() ? BlobName::inUrl(QUrl(found.captured(1))) : std::nullopt;
}

QString claimedBlobPath(const EncodedMessage& encoded)
{
    if (!holdsBytes(encoded.head, "x-claimcheck-blob") && !mayHoldBlobLink(encoded.body)) {
        return {};
    }
    try {
        const std::optional<BlobName> blob = claimedBlob(decode(encoded));
        return blob ? blob->path() : QString();
    } catch (const Error&) { // The broker passes on what it cannot decode.
        return {};
    }
}

} // namespace busbar
