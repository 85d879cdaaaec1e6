#include "model/blob_reference.h"

#include "model/flow_fields.h"
#include "model/http_record.h"
#include "model/loose_json.h"

namespace busbar {
namespace {

constexpr qsizetype longestBlobReference = 64 * 1024;

BlobReference readBlobReference(const QString& text)
{
    if (!text.startsWith('{')) {
        if (std::ranges::any_of(text, [](QChar character) { return character.isSpace(); })) {
            throw Error(ErrorKind::InvalidArgument, "It is neither a URL nor JSON.");
        }
        return {parseHttpUrl(text)};
    }
    const Json json = parseJson(text.toUtf8());
    const std::optional<QString> url = readMember<QString>(json, "SasUri");
    if (!url) {
        throw Error(ErrorKind::InvalidArgument, "'SasUri' is missing.");
    }
    return {parseHttpUrl(*url), readMember<QString>(json, "FileName").value_or(QString()),
            readMember<QString>(json, "InterchangeId").value_or(QString())};
}

} // namespace

BlobReference parseBlobReference(QByteArrayView body)
{
    try {
        if (body.size() > longestBlobReference) {
            throw Error(ErrorKind::InvalidArgument, "It is longer than 64 KB.");
        }
        BlobReference reference = readBlobReference(QString::fromUtf8(body).trimmed());
        if (reference.fileName.isEmpty()) {
            reference.fileName = reference.url.fileName();
        }
        return reference;
    } catch (const Error& error) {
        throw Error(error.kind(), "The body is not a blob reference. " + withoutSecrets(error.message()));
    }
}

std::optional<BlobReference> findBlobReference(QByteArrayView body)
{
    try {
        return parseBlobReference(body);
    } catch (const Error&) {
        return std::nullopt;
    }
}

QByteArray printBlobReference(const BlobReference& reference)
{
    Json json{{"SasUri", toJson(reference.url.toString(QUrl::FullyEncoded))}, {"FileName", toJson(reference.fileName)}};
    if (!reference.interchangeId.isEmpty()) {
        json["InterchangeId"] = toJson(reference.interchangeId);
    }
    return printJson(json);
}

} // namespace busbar
