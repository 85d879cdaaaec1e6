#include "cli/messages/message_options.h"

#include "cli/console.h"
#include "client/message_reader.h"

#include <QRegularExpression>

namespace busbar::cli {
namespace {

struct TextOption {
    const char* name;
    const char* help;
    std::optional<QString> Message::* member;
};

constexpr std::array textOptions{
    TextOption{"--message-id", "The id that duplicate detection compares", &Message::messageId},
    TextOption{"--correlation-id", "The correlation id", &Message::correlationId},
    TextOption{"--subject", "The subject, which rules call sys.Label", &Message::subject},
    TextOption{"--content-type", "The body's media type", &Message::contentType},
    TextOption{"--to", "The To address", &Message::to},
    TextOption{"--reply-to", "The address for replies", &Message::replyTo},
    TextOption{"--session", "The session it belongs to", &Message::sessionId},
    TextOption{"--reply-to-session", "The session for replies", &Message::replyToSessionId},
    TextOption{"--partition-key", "The partition key", &Message::partitionKey},
    TextOption{"--via-partition-key", "The partition key of a transfer queue", &Message::viaPartitionKey},
};

/// `name=text` or `name:type=value`. A name with a colon of its own needs the type.
Property readProperty(const QString& text)
{
    const qsizetype equals = text.indexOf('=');
    const QString label = text.left(equals);
    const qsizetype colon = label.lastIndexOf(':');
    const QString name = label.left(colon < 0 ? label.size() : colon);
    if (equals < 0 || name.isEmpty()) {
        throw UsageError(QString("'%1' is not NAME=TEXT or NAME:TYPE=VALUE.").arg(text));
    }
    return {name, parseValue(colon < 0 ? "string" : label.sliced(colon + 1), text.sliced(equals + 1))};
}

} // namespace

std::vector<Option> messageFieldOptions()
{
    std::vector<Option> options{
        {"--property", "NAME=TEXT", "A property; write NAME:TYPE=VALUE for one that is not text", Option::Use::Repeated,
         "-p"},
    };
    for (const TextOption& option : textOptions) {
        options.push_back({option.name, "TEXT", option.help});
    }
    return options;
}

Message messageFieldsOf(const Arguments& arguments, Message message)
{
    for (const TextOption& option : textOptions) {
        if (arguments.has(option.name)) {
            message.*option.member = arguments.read(option.name, someText);
        }
    }
    for (const Property& property : arguments.readAll("--property", readProperty)) {
        setProperty(message.properties, property.name, property.value);
    }
    return message;
}

void noteNumbersGivenAsText(const Arguments& arguments)
{
    static const QRegularExpression untypedNumber(R"(^([^:=]+)=(-?(?:0|[1-9]\d{0,17})(\.\d+)?)$)");
    for (const QString& property : arguments.all("--property")) {
        if (const QRegularExpressionMatch match = untypedNumber.match(property); match.hasMatch()) {
            printNote(QString("%1 is the text '%2', and a rule that compares it with a number fails. "
                              "Write %1:%3=%2 for a number, or %1:string=%2.")
                          .arg(match.captured(1), match.captured(2), match.hasCaptured(3) ? "double" : "int64"));
        }
    }
}

Message messageInFile(const QString& path)
{
    return readJsonFile(path, client::importedMessage).message;
}

} // namespace busbar::cli
