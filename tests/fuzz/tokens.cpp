#include "access/access.h"
#include "engine/engine.h"
#include "fuzz/memory_storage.h"
#include "fuzz/samples.h"
#include "fuzz/subject.h"
#include "model/blob.h"
#include "model/flow_fields.h"
#include "model/http_record.h"

namespace busbar::fuzz {
namespace {

constexpr QStringView secretKey = u"the secret key";

SasToken soundToken()
{
    return SasToken::sign("sb://host/queue", rootPolicyName.toString(), secretKey.toString(), latestTime);
}

void checkToken(const QByteArray& input)
{
    const QString text = QString::fromUtf8(input);
    MemoryStorage storage;
    engine::Clock clock([] { return Time(); });
    const engine::Engine engine(storage, clock);
    const access::Access access(engine, {secretKey.toString(), "second", "local"}, access::EmulatorKey::Loopback);
    accepted([&] { return access.checkToken(text, "queue", true); });
    if (const auto grant = accepted([&] { return access.checkToken(text, "queue", false); })) {
        require(grant->scope == "queue" && grant->expiresAt <= soundToken().expiresAt(),
                "A changed token allows no more than the one that was signed.");
    }
    if (const auto token = accepted([&] { return SasToken::parse(text); }); token && !hasByteOrderMark(input)) {
        require(SasToken::parse(token->toString()).expiresAt() == token->expiresAt(), "A token survives printing.");
    }
}

void checkConnectionString(const QByteArray& input)
{
    const QString text = QString::fromUtf8(input);
    accepted([&] { return parseFlowConnection(text); });
    if (const auto parsed = accepted([&] { return ConnectionString::parse(text); })) {
        parsed->httpUrl();
        parsed->token(latestTime);
        const auto again = accepted([&] { return ConnectionString::parse(parsed->toString()); });
        require(again && again->key == parsed->key && again->port == parsed->port,
                "A connection string survives printing.");
    }
}

void checkMasking(const QByteArray& input)
{
    const QString text = QString::fromUtf8(input);
    const QString cut = text.left(text.size() / 2);
    require(!withoutSecrets("SharedAccessKey=c2VjcmV0;" + cut).startsWith("SharedAccessKey=c2"), "A key is masked.");
    headerWithoutSecrets(cut, text);
    accepted([&] { return parseHeaderLines(text); });
}

void checkNames(const QByteArray& input)
{
    const QString text = QString::fromUtf8(input);
    const Address address = Address::parse(text);
    const EntityDescription entity{address.isSubscription() ? EntityKind::Subscription : EntityKind::Queue,
                                   address.entity()};
    if (accepted([&] { return validate(entity), true; })) {
        require(Address::parse(address.path()) == address, "An entity's path leads back to it.");
    }
    if (const BlobName blob = BlobName::parse(text); accepted([&] { return blob.validate(), true; })) {
        require(!blob.path().split('/').contains(".."), "A blob's name stays within its container.");
    }
    BlobName::inUrl(QUrl(text));
}

void checkDuration(const QByteArray& input)
{
    if (const auto duration = accepted([&] { return parseDuration(QString::fromUtf8(input)); })) {
        require(*duration >= Duration(0) && *duration <= never, "A duration is from zero to never.");
        require(parseDuration(formatDuration(*duration)) == *duration &&
                    parseDuration(isoDuration(*duration)) == *duration,
                "A duration survives printing.");
    }
}

/// `type:text`
void checkTypedText(const QByteArray& input)
{
    const QString type = QString::fromUtf8(input).section(':', 0, 0);
    const auto value = accepted([&] { return parseValue(type, QString::fromUtf8(input).section(':', 1)); });
    if (value && !hasByteOrderMark(input)) {
        require(toText(parseValue(type, toText(*value))) == toText(*value), "A value survives its text.");
    }
}

} // namespace

Subject tokensSubject()
{
    const QByteArray token = soundToken().toString().toUtf8();
    const QByteArray entra =
        "Bearer eyJhbGciOiJub25lIn0." +
        QByteArray("{\"exp\":99}").toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals) + ".c2ln";
    QByteArrayList typed;
    for (const auto& [type, value] : richMessage().properties) {
        typed << (type + ':' + toText(value)).toUtf8();
    }
    return {
        {{checkToken, {token, entra, entra.sliced(7), ConnectionString::emulator().token(latestTime).toUtf8()}},
         {checkConnectionString,
          {ConnectionString::emulator().toString().toUtf8(),
           "Endpoint=sb://[::1]:5672/;EntityPath=q;SharedAccessSignature=" + token}},
         {checkMasking,
          {"Authorization: Bearer a\nX: https://u:p@h/?sig=1", "{\"password\":\"a\\\"\"}<Key>", "\xf0\x9f\x9a\x8c"}},
         {checkNames, {"sb://h/a~b/Subscriptions/s/$transfer/$DeadLetterQueue", "c/a/b.txt", "http://h/blobs/c/%2e"}},
         {checkDuration, {"1 d 2 h 30 min 1.5 s 4 ms", "P10675199DT2H48M5.4775807S", "1.02:03:04.5", "never"}},
         {checkTypedText, typed << "datetime:2030-01-31T08:00:00.123+01:00"}},
        {"SharedAccessSignature ",
         "&sr=",
         "&se=",
         "&skn=",
         "&sig=",
         "%2F",
         "%00",
         "..",
         ";Endpoint=",
         ";SharedAccessKey=",
         "REDACTED",
         "/subscriptions/",
         "/$deadletterqueue",
         "9223372036854775807",
         "10675199",
         "9999-12-31T23:59:59",
         "0001-01-01",
         "nan",
         "inf",
         "e-999"}};
}

} // namespace busbar::fuzz
