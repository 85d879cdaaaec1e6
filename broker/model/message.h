#pragma once

#include "model/bytes.h"
#include "model/value.h"

#include <optional>

namespace busbar {

/// A message's body, held as the AMQP sections it was sent in.
class Body {
public:
    enum class Kind { Data, Value, Sequence };

    Body() = default;
    static Body fromData(QByteArrayView data);
    static Body fromSections(Bytes sections);

    const Bytes& sections() const { return m_sections; }
    Kind kind() const;

    /// What a user would call the body: the data, or the bytes of an AMQP string or binary value.
    /// For any other AMQP value or sequence, its encoding.
    QByteArray content() const;

    bool operator==(const Body&) const = default;

private:
    Bytes m_sections;
};

/// What a sender sets.
struct Message {
    std::optional<QString> messageId;
    std::optional<QString> correlationId;
    std::optional<QString> subject; ///< `Label` in rules and REST.
    std::optional<QString> contentType;
    std::optional<QString> to;
    std::optional<QString> replyTo;
    std::optional<QString> sessionId;
    std::optional<QString> replyToSessionId;
    std::optional<QString> partitionKey;
    std::optional<QString> viaPartitionKey;
    std::optional<Duration> timeToLive;
    std::optional<Time> scheduledEnqueueTime;
    Properties properties;
    Body body;

    /// The AMQP sections the fields were read from. Encoding takes from them what the fields cannot express, such as
    /// an id that was not a string or the sender's own annotations. Not compared.
    Bytes originalHead;

    bool operator==(const Message& other) const;
};

/// One of Message's text fields, for code that treats them all alike.
struct TextField {
    const char* key;       ///< In JSON: `subject`.
    const char* azureName; ///< In rules, REST and Azure's files: `Label`.
    std::optional<QString> Message::* member;
};

inline constexpr std::array textFields{
    TextField{"messageId", "MessageId", &Message::messageId},
    TextField{"correlationId", "CorrelationId", &Message::correlationId},
    TextField{"subject", "Label", &Message::subject},
    TextField{"contentType", "ContentType", &Message::contentType},
    TextField{"to", "To", &Message::to},
    TextField{"replyTo", "ReplyTo", &Message::replyTo},
    TextField{"sessionId", "SessionId", &Message::sessionId},
    TextField{"replyToSessionId", "ReplyToSessionId", &Message::replyToSessionId},
    TextField{"partitionKey", "PartitionKey", &Message::partitionKey},
    TextField{"viaPartitionKey", "ViaPartitionKey", &Message::viaPartitionKey},
};

/// The properties that dead-lettering adds.
inline constexpr QStringView deadLetterReasonProperty = u"DeadLetterReason";
inline constexpr QStringView deadLetterDescriptionProperty = u"DeadLetterErrorDescription";
inline constexpr QStringView deadLetterSourceProperty = u"DeadLetterSource";

inline bool isDeadLetterProperty(QStringView name)
{
    return name == deadLetterReasonProperty || name == deadLetterDescriptionProperty ||
           name == deadLetterSourceProperty;
}

/// The values are those of the `x-opt-message-state` annotation.
enum class MessageState : quint8 { Active, Deferred, Scheduled };

struct MessageLock {
    QUuid token;
    Time until;
};

/// What the broker adds. Times are on the wall clock.
struct Stamp {
    qint64 sequenceNumber = 0;
    qint64 enqueuedSequenceNumber = 0; ///< The number it had at the topic or forwarding source.
    Time enqueuedTime{};
    Duration timeToLive = never; ///< After the entity's default has capped the sender's.
    qint32 deliveryCount = 0;    ///< Earlier deliveries: 0 during the first one.
    MessageState state = MessageState::Active;
    QString deadLetterSource;
    std::optional<MessageLock> lock; ///< Only for the receiver that holds it.
};

struct ReceivedMessage {
    Message message;
    Stamp stamp;
};

} // namespace busbar
