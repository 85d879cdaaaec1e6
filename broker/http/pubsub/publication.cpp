#include "http/pubsub/publication.h"

#include "http/pubsub/fields.h"
#include "model/blob.h"

namespace busbar::http::pubsub {
namespace {

constexpr qsizetype largestEnvelope = 1024 * 1024;
constexpr auto notFound = std::string_view::npos;

/// The closing quote of the string that opens there.
std::size_t endOfString(std::string_view json, std::size_t opening)
{
    std::size_t quote = json.find('"', opening + 1);
    while (quote != notFound && (quote - json.find_last_not_of('\\', quote - 1)) % 2 == 0) {
        quote = json.find('"', quote + 1);
    }
    return quote;
}

/// What lies between the quotes of the member Content. The JSON parser would need four copies of it.
std::optional<QByteArrayView> findContent(QByteArrayView body)
{
    const std::string_view json(body.data(), body.size());
    int depth = 0;
    bool isContentsValue = false;
    QByteArrayView lastString;
    for (std::size_t at = 0; at < std::min<std::size_t>(json.size(), largestEnvelope); ++at) {
        const char next = json[at];
        if (next == '"') {
            const std::size_t end = endOfString(json, at);
            if (end == notFound) {
                break;
            }
            lastString = QByteArrayView(json.data() + at + 1, json.data() + end);
            if (isContentsValue) {
                return lastString;
            }
            at = end;
        } else if (!QChar::isSpace(static_cast<uchar>(next))) {
            depth += int{next == '{' || next == '['} - int{next == '}' || next == ']'};
            isContentsValue = next == ':' && depth == 1 && lastString.compare("Content", Qt::CaseInsensitive) == 0;
        }
    }
    return std::nullopt;
}

/// Encoders escape `/` and `+`, and some wrap lines. An escape that Base64 has no use for becomes `\`, which it
/// refuses.
QByteArray unescaped(QByteArrayView text)
{
    QByteArray plain;
    plain.reserve(text.size());
    for (qsizetype at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\')) {
        plain += text.first(at);
        const char kind = text[at + 1];
        text = text.sliced(at + 2);
        if (kind == 'u' && text.size() >= 4) {
            const uint code = text.first(4).toUInt(nullptr, 16);
            text = text.sliced(4);
            if (code != '\n' && code != '\r') {
                plain += code < 128 ? static_cast<char>(code) : '\\';
            }
        } else if (kind != 'n' && kind != 'r') {
            plain += kind == '/' ? '/' : '\\';
        }
    }
    plain += text;
    return plain;
}

QByteArray decodeContent(QByteArray base64)
{
    const bool hasStrayDigit = base64.size() % 4 == 1; // Qt would drop it.
    QByteArray::FromBase64Result content =
        QByteArray::fromBase64Encoding(std::move(base64), QByteArray::AbortOnBase64DecodingErrors);
    if (!content || hasStrayDigit) {
        refuse("Content is not valid Base64.");
    }
    return std::move(content.decoded);
}

Properties readContext(const Json& context)
{
    if (!context.is_object()) {
        refuse("Context must be a JSON object.");
    }
    Properties properties;
    for (const auto& entry : context.items()) {
        const QString name = QString::fromStdString(entry.key());
        try {
            if (entry.value().is_structured()) {
                refuse("A value must be text, a number, true, false or null; it cannot be nested.");
            }
            if (name == claimContainerProperty || name == claimBlobProperty) {
                refuse("This name is reserved for claim checks.");
            }
            properties.push_back({name, fromJson<Value>(entry.value())});
        } catch (const Error& error) {
            throw error.within("Context." + name.left(80));
        }
    }
    return properties;
}

void addIds(Properties& context, const Fields& fields, const Headers& headers)
{
    for (const auto& [member, key] : contextIds) {
        const std::optional<QString> id = fields.text({member});
        if (id && !findProperty(context, QString(key), Qt::CaseInsensitive)) {
            context.push_back({key, *id});
        }
    }
    for (const char* name : {"x-ms-workflow-run-id", "x-ms-client-tracking-id"}) {
        if (const std::optional<QByteArray> id = findHeader(headers, name)) {
            std::erase_if(context,
                          [&](const Property& old) { return old.name.compare(name, Qt::CaseInsensitive) == 0; });
            context.push_back({name, QString::fromUtf8(*id)});
        }
    }
}

} // namespace

Publication readPublication(const QByteArray& body, const Headers& headers, bool requiresContext)
{
    const std::optional<QByteArrayView> content = findContent(body);
    if (body.size() - (content ? content->size() : 0) > largestEnvelope) {
        refuse("Apart from Content, which must be a Base64 string, the request may have at most 1 MB.");
    }
    Fields fields;
    fields.addBody(content ? body.first(content->begin() - body.begin()) + body.sliced(content->end() - body.begin())
                           : body);
    const Json* member = fields.find({"Content"});
    if (!member) {
        refuseMissing("Content");
    }
    if (!member->is_string()) {
        refuse("Content must be a Base64 string.");
    }
    const Json* context = fields.find({"Context"});
    if (!context && requiresContext) {
        refuseMissing("Context");
    }

    Publication publication{.messageId = fields.text({"MessageId"}),
                            .context = context ? readContext(*context) : Properties()};
    addIds(publication.context, fields, headers);
    publication.content = decodeContent(content ? unescaped(*content) : fromJson<QString>(*member).toUtf8());
    return publication;
}

} // namespace busbar::http::pubsub
