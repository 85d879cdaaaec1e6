#include "engine/entry.h"

namespace busbar::engine {
namespace {

EncodedMessage assemble(const Entry& entry, const Bytes& payload, const Bytes& ownHead)
{
    EncodedMessage encoded =
        hasOwnHead(entry) ? EncodedMessage{ownHead, payload} : EncodedMessage::splitChecked(payload);
    if (!isAmended(entry)) {
        return encoded;
    }
    Message message = decode(encoded);
    if (entry.details->resubmitted) {
        std::erase_if(message.properties, [](const Property& property) { return isDeadLetterProperty(property.name); });
    }
    for (const Property& amendment : entry.details->amendments) {
        setProperty(message.properties, amendment.name, amendment.value);
    }
    return encode(message);
}

Result<std::vector<Delivery>> assembleAll(const std::vector<StampedEntry>& entries,
                                          const Result<std::vector<Bytes>>& read)
{
    try {
        std::vector<Delivery> deliveries;
        auto bytes = read.value().begin();
        for (const auto& [entry, stamp] : entries) {
            const Bytes& payload = *bytes++;
            deliveries.push_back({assemble(entry, payload, hasOwnHead(entry) ? *bytes++ : Bytes()), stamp});
        }
        return deliveries;
    } catch (const Error& error) {
        return error;
    }
}

} // namespace

EntryDetails& editDetails(Entry& entry)
{
    auto* details = entry.details ? new EntryDetails(*entry.details) : new EntryDetails;
    entry.details.reset(details);
    return *details;
}

void amend(Entry& entry, const Properties& properties)
{
    if (properties.empty()) {
        return;
    }
    EntryDetails& details = editDetails(entry);
    for (const Property& property : properties) {
        setProperty(details.amendments, property.name, property.value);
    }
}

void checkAmendment(Entry entry, const Properties& properties)
{
    constexpr std::size_t maxProperties = 1000;
    constexpr qsizetype maxBytes = 64 * 1024;
    if (properties.size() > maxProperties) {
        throw Error(ErrorKind::MessageTooLarge,
                    QString("A settlement changes at most %1 properties.").arg(maxProperties));
    }
    amend(entry, properties);
    if (!properties.empty() && amqp::Writer().properties(entry.details->amendments).size() > maxBytes) {
        throw Error(ErrorKind::MessageTooLarge, "The properties that settlements give a message take at most 64 KB.");
    }
}

Properties deadLetterProperties(const QString& reason, const QString& description)
{
    Properties properties{{deadLetterReasonProperty.toString(), reason}};
    if (!description.isEmpty()) {
        properties.push_back({deadLetterDescriptionProperty.toString(), description});
    }
    return properties;
}

QString deadLetterText(const Entry& entry, QStringView property)
{
    const Value* value = entry.details ? findProperty(entry.details->amendments, property, Qt::CaseSensitive) : nullptr;
    return value ? toText(*value) : QString();
}

void appendPayloads(std::vector<PayloadRef>& payloads, const Entry& entry)
{
    payloads.push_back(entry.payload);
    if (hasOwnHead(entry)) {
        payloads.push_back(entry.details->head);
    }
}

std::optional<EncodedMessage> cachedMessage(Storage& storage, const Entry& entry)
{
    const std::optional<Bytes> payload = storage.cached(entry.payload);
    const std::optional<Bytes> head = hasOwnHead(entry) ? storage.cached(entry.details->head) : Bytes();
    return payload && head ? std::optional(assemble(entry, *payload, *head)) : std::nullopt;
}

void readMessages(Storage& storage, QObject* context, std::vector<StampedEntry> entries,
                  Reply<std::vector<Delivery>> reply)
{
    std::vector<PayloadRef> payloads;
    for (const StampedEntry& stamped : entries) {
        appendPayloads(payloads, stamped.entry);
    }
    storage.read(std::move(payloads), {context, [entries = std::move(entries), reply](const auto& read) {
                                           reply(assembleAll(entries, read));
                                       }});
}

} // namespace busbar::engine
