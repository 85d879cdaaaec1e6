#pragma once

#include "model/message.h"

/// The words that the table and the details use for a message.
namespace busbar::ui {

QString stateName(const ReceivedMessage& received);             ///< `Active`, `Deferred` or `Scheduled`
QString propertyText(const Message& message, QStringView name); ///< Empty if it has no such property.

/// The start of the body on one line.
QString bodyPreview(const Body& body);

/// What the sender and the broker set, under Azure's names.
Properties systemProperties(const ReceivedMessage& received);

enum class BodyLanguage { Plain, Json, Xml };
BodyLanguage languageOf(QStringView text); ///< By its first character.

/// A body made readable: JSON indented with every token as it was sent, other text as it is, anything else in hex.
struct BodyText {
    QString text;
    QString format; ///< `JSON`, `XML`, `Text` or `Binary`
    qsizetype bytesShown = 0;
};
BodyText readableBody(const QByteArray& content);

} // namespace busbar::ui
