#include "http/pubsub/channel.h"

#include "blobs/store.h"
#include "http/disturbance.h"
#include "http/pubsub/fields.h"
#include "http/pubsub/publication.h"
#include "rules/parser.h"

#include <QRegularExpression>

namespace busbar::http::pubsub {
namespace {

bool isTopic(const EntityDescription* entity)
{
    return entity && entity->kind == EntityKind::Topic;
}

QString withBracketedNames(const QString& filter)
{
    static const QRegularExpression piece(
        R"re('[^']*+'|"[^"]*+"|\[(?:[^\]]++|\]\])*+\]|(\p{L}\w*+(?:-\w++)++)|[@\w]\w*+)re",
        QRegularExpression::UseUnicodePropertiesOption);
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : piece.globalMatch(filter)) {
        if (match.hasCaptured(1)) {
            result += filter.sliced(copied, match.capturedStart() - copied) + '[' + match.captured() + ']';
            copied = match.capturedEnd();
        }
    }
    return result + filter.sliced(copied);
}

} // namespace

void Channel::requireTopic() const
{
    if (!isTopic(engine.find(topic))) {
        throw Error(ErrorKind::EntityNotFound,
                    QString("The topic '%1' does not exist yet. The first Subscribe creates it.").arg(topic.name));
    }
}

void Channel::ensureTopic() const
{
    if (!isTopic(engine.find(topic))) {
        // Larger than Standard's messages, so that content at the threshold fits with any properties.
        engine.create({EntityKind::Topic,
                       topic,
                       {.defaultMessageTimeToLive = timeToLive,
                        .requiresDuplicateDetection = true,
                        .duplicateDetectionHistoryTimeWindow = std::chrono::hours(1),
                        .maxMessageSizeInKilobytes = 1024}});
    }
}

void Channel::upsert(const QString& subscriptionName, const Rule& rule) const
{
    const EntityDescription* existing = engine.find(subscription(subscriptionName));
    if (!existing) {
        const EntityDescription created{
            EntityKind::Subscription, subscription(subscriptionName), {.defaultMessageTimeToLive = timeToLive}, {rule}};
        validate(created);
        ensureTopic();
        engine.create(created);
        return;
    }
    const auto kept = std::ranges::find_if(existing->rules, [&](const Rule& old) {
        return old.filter == rule.filter && old.name != Rule::matchAll().name;
    });
    if (kept == existing->rules.end() || existing->rules.size() > 1) {
        EntityDescription changed = *existing;
        changed.rules = {kept == existing->rules.end() ? rule : *kept};
        engine.update(std::move(changed));
    }
}

void Channel::send(const Publication& publication, const QString& sender, Reply<> reply) const
{
    const auto admit = [*this, sender](const EncodedMessage& message) -> Result<> {
        try {
            engine.send(topic, {message}, nullptr, {}, sender);
            return Done{};
        } catch (const Error& error) {
            return error;
        }
    };
    const qint64 limit = engine.sendLimit(topic);
    Message message{.messageId = publication.messageId, .timeToLive = timeToLive, .properties = publication.context};
    if (publication.content.size() <= std::min(claimCheckBytes, limit)) {
        message.body = Body::fromData(publication.content);
        if (const EncodedMessage whole = encode(message); whole.size() <= limit) {
            reply(admit(whole));
            return;
        }
    }
    const BlobName blob{container, QUuid::createUuid().toString(QUuid::WithoutBraces)};
    message.body = Body::fromData({});
    message.properties.push_back({claimContainerProperty.toString(), blob.container});
    message.properties.push_back({claimBlobProperty.toString(), blob.name});
    blobs.put(blob, {publication.content},
              {&blobs, [admit, claim = encode(message), reply = std::move(reply)](const Result<>& stored) {
                   reply(stored.ok() ? admit(claim) : stored);
               }});
}

void Channel::publish(Exchange& exchange, const Publication& publication, const Response& answer) const
{
    if (passFaults(engine, exchange, topic, FaultCall::Send)) {
        send(publication, clientName(exchange.request(), name),
             exchange.reply<Done>([answer](Done) { return answer; }));
    }
}

SqlExpression readFilter(const std::optional<QString>& text)
{
    if (!text || text->trimmed().isEmpty()) {
        return {"1=1"};
    }
    const SqlExpression filter{text->size() > rules::maxTextLength ? *text : withBracketedNames(*text)};
    if (const std::optional<rules::Diagnostic> error = rules::compile(filter, rules::Language::Filter).error) {
        refuse(QString("The filter is not valid at %1 of \"%2\": %3")
                   .arg(rules::positionIn(filter.text, error->range.begin), filter.text.left(rules::maxTextLength),
                        error->message));
    }
    return filter;
}

engine::Settlement readSettlement(const Fields& fields)
{
    using Outcome = engine::Settlement::Outcome;
    static const std::map<QString, engine::Settlement> settlements{
        {"complete", {Outcome::Complete}},
        {"abandon", {Outcome::Abandon}},
        {"defer", {Outcome::Defer}},
        {"deadletter",
         {Outcome::DeadLetter, {{deadLetterReasonProperty.toString(), QString("AcknowledgedAsDeadLetter")}}}},
    };
    const QString type = fields.text({"AcknowledgementType", "AcknowledgeType"}).value_or("Complete");
    const auto found = settlements.find(type.toLower());
    if (found == settlements.end()) {
        refuse(QString("AcknowledgementType must be Complete, Abandon, Defer or DeadLetter, not '%1'.")
                   .arg(type.left(80)));
    }
    return found->second;
}

} // namespace busbar::http::pubsub
