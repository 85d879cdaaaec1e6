#include "flows/cargo.h"

#include "model/http_record.h"

#include <QStringDecoder>

namespace busbar::flows {

Cargo Cargo::ofMessage(ReceivedMessage received)
{
    Cargo cargo =
        ofRequest(std::exchange(received.message.body, {}).content(), received.message.contentType.value_or(QString()));
    received.message.originalHead = {};
    cargo.received = std::move(received);
    if (const QString id = cargo.valueOf("property." + interchangeProperty.toString()); !id.isEmpty()) {
        cargo.shell.interchangeId = id;
    }
    return cargo;
}

Cargo Cargo::ofRequest(QByteArray body, QString contentType)
{
    return {.content = std::move(body),
            .contentType = std::move(contentType),
            .shell = {.interchangeId = QUuid::createUuid().toString(QUuid::WithoutBraces)}};
}

Json Cargo::toJson() const
{
    return {{"contentType", busbar::toJson(contentType)},
            {"received", busbar::toJson(received)},
            {"shell", printWrapper(shell, WrapperType::Json).toStdString()},
            {"fileName", busbar::toJson(fileName)}};
}

Cargo Cargo::fromJson(const Json& json, QByteArray content)
{
    JsonFields fields(json);
    return {std::move(content), fields.required<QString>("contentType"), fields.required<ReceivedMessage>("received"),
            parseWrapper(fields.required<QString>("shell").toUtf8(), WrapperType::Json),
            fields.required<QString>("fileName")};
}

QString Cargo::valueOf(const QString& name) const
{
    const QString member = name.section('.', 1);
    if (name.startsWith("property.")) {
        const Value* value = findProperty(received.message.properties, member, Qt::CaseInsensitive);
        return value && !std::holds_alternative<Null>(*value) ? toText(*value) : QString();
    }
    if (name.startsWith("metadata.")) {
        const auto found = shell.metadata.find(member);
        return found == shell.metadata.end() ? QString() : found->second;
    }
    for (const TextField& field : textFields) {
        if (name == field.key) {
            return (received.message.*field.member).value_or(QString());
        }
    }
    return name == "fileName" ? fileName : shell.interchangeId;
}

QString excerptOf(QByteArrayView content)
{
    constexpr qsizetype excerptSize = 4096;
    QStringDecoder decode(QStringDecoder::Utf8); // It holds back a character that the cut splits.
    const QString start = decode(content.first(std::min(content.size(), excerptSize)));
    if (decode.hasError() || start.contains(QChar::Null)) {
        return QString("(%1 bytes that are not text)").arg(content.size());
    }
    return withoutSecrets(start) +
           (content.size() > excerptSize ? QString(" … (%1 bytes in all)").arg(content.size()) : "");
}

} // namespace busbar::flows
