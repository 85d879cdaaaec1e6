#include "model/flow_fields.h"

#include "model/http_record.h"

namespace busbar {
namespace {

using namespace std::chrono_literals;
using FieldType = FlowField::Type;

std::vector<FlowField> withRetryFields(std::vector<FlowField> fields)
{
    fields.insert(fields.end(),
                  {{"retry", "Retry", "Exponential doubles the interval with each retry, up to six times its length.",
                    FieldType::Choice, &FlowStep::retry, FlowField::Advanced},
                   {"retryCount", "Retries", "How many more attempts follow the first.", FieldType::Number,
                    &FlowStep::retryCount, FlowField::Advanced, 1, 90},
                   {"retryInterval", "Retry interval", "The wait before the first retry.", FieldType::Interval,
                    &FlowStep::retryInterval, FlowField::Advanced, Duration(1s).count(), Duration(24h).count()}});
    return fields;
}

constexpr FlowField connectionField{"connectionString", "Connection string",
                                    "Of another namespace, without EntityPath. Empty for this broker.",
                                    FieldType::Connection, &FlowStep::connectionString};
constexpr FlowField headersField{"headers", "Headers", "Name: value, one a line. Credentials are hidden once saved.",
                                 FieldType::Headers, &FlowStep::headers};
constexpr FlowField hostsField{"allowedHosts", "Allowed hosts",
                               "The hosts that a URL found in a message may name: host or host:port.", FieldType::Hosts,
                               &FlowStep::allowedHosts};

std::vector<FlowField> messageTriggerFields()
{
    return {
        {"entity", "Queue or subscription", "Such as orders, or orders/subscriptions/billing.", FieldType::Source,
         &FlowStep::entity, FlowField::Required},
        connectionField,
        {"onFailure", "When a step fails", "AbandonLater keeps the message locked for the retry interval first.",
         FieldType::Choice, &FlowStep::onFailure},
        {"concurrency", "Concurrent runs", "How many messages it works on at once.", FieldType::Number,
         &FlowStep::concurrency, FlowField::Optional, 1, 1000},
        {"pollInterval", "Poll interval",
         "How long it rests once the source is empty. With 0 s it listens all the time.", FieldType::Interval,
         &FlowStep::pollInterval, FlowField::Advanced, 0, Duration(500 * 24h).count()},
        {"renewLock", "Renew the lock", "During every step but a delay.", FieldType::Flag, &FlowStep::renewLock,
         FlowField::Advanced},
        {"retryInterval", "Retry interval",
         "Between attempts to reach the source. The first five after a lost connection are 1 min apart.",
         FieldType::Interval, &FlowStep::retryInterval, FlowField::Advanced, Duration(1min).count(),
         Duration(24h).count()},
        {"stopOnError", "Stop instead of retrying", "When the source is missing, refuses, or stays out of reach.",
         FieldType::Flag, &FlowStep::stopOnError, FlowField::Advanced},
    };
}

std::vector<FlowField> httpStepFields()
{
    return withRetryFields({
        {"method", "Method", "The request's method.", FieldType::Choice, &FlowStep::method},
        {"url", "URL", "An http or https URL. Redirects are not followed.", FieldType::Url, &FlowStep::url},
        headersField,
        {"body", "Body", "TriggerJson is the output of a Logic Apps Service Bus trigger.", FieldType::Choice,
         &FlowStep::body},
        {"useResponse", "Continue with the response", "The response replaces the content for later steps.",
         FieldType::Flag, &FlowStep::useResponse},
        {"urlFrom", "URL from the message",
         "ReplyTo, or a property's name. A message without it goes to the URL above.", FieldType::Line,
         &FlowStep::urlFrom},
        hostsField,
        {"timeout", "Timeout", "For each attempt.", FieldType::Interval, &FlowStep::duration, FlowField::Advanced,
         Duration(1s).count(), Duration(1h).count()},
    });
}

std::vector<FlowField> webhookStepFields()
{
    return withRetryFields({
        {"subscribeUrl", "Subscribe URL", "Is sent a POST when the run gets here.", FieldType::Url, &FlowStep::url,
         FlowField::Required},
        {"subscribeBody", "Subscribe body", "JSON that holds @{listCallbackUrl()}.", FieldType::Text,
         &FlowStep::subscribeBody, FlowField::Required},
        {"unsubscribeUrl", "Unsubscribe URL", "Is sent a POST when the wait is cancelled or times out.", FieldType::Url,
         &FlowStep::unsubscribeUrl, FlowField::Required},
        {"unsubscribeBody", "Unsubscribe body", "It cannot hold the callback URL.", FieldType::Text,
         &FlowStep::unsubscribeBody},
        headersField,
        {"timeout", "Timeout", "How long it waits for the callback.", FieldType::Interval, &FlowStep::duration,
         FlowField::Optional, Duration(1s).count(), Duration(90 * 24h).count()},
        {"unsubscribeOnSuccess", "Unsubscribe after the callback too", "As later versions of Logic Apps do.",
         FieldType::Flag, &FlowStep::unsubscribeOnSuccess, FlowField::Advanced},
        {"callbackOrigin", "Callback address",
         "Where the service reaches this broker, if not on localhost: http://busbar:5672.", FieldType::Url,
         &FlowStep::callbackOrigin, FlowField::Advanced},
    });
}

std::vector<FlowField> unpackStepFields()
{
    return {
        {"fromBlob", "Content is in a blob", "The message is a blob's URI, or JSON with SasUri.", FieldType::Flag,
         &FlowStep::fromBlob},
        hostsField,
        {"wrapper", "Wrapper", "The shell to take off the content.", FieldType::Choice, &FlowStep::wrapper},
        {"mightBeWrapped", "Might be wrapped", "Content without the wrapper passes unchanged instead of failing.",
         FieldType::Flag, &FlowStep::mightBeWrapped},
        {"keepProperties", "Keep message properties", "The content becomes a JSON envelope of the whole message.",
         FieldType::Flag, &FlowStep::keepProperties},
    };
}

std::vector<FlowField> sendStepFields()
{
    return withRetryFields({
        {"entity", "Queue or topic", "Where the message goes.", FieldType::Target, &FlowStep::entity,
         FlowField::Required},
        connectionField,
        {"pattern", "Pattern", "Pure sends the content. The others store it as a blob and send a link for 7 days.",
         FieldType::Choice, &FlowStep::pattern},
        {"keepProperties", "Keep message properties", "The content is an envelope, whose properties the message gets.",
         FieldType::Flag, &FlowStep::keepProperties},
        {"label", "Label", "The message's subject, unless the envelope has one.", FieldType::Line, &FlowStep::label},
        {"wrapper", "Wrapper", "A shell to put around the content.", FieldType::Choice, &FlowStep::wrapper,
         FlowField::Advanced},
        {"detectDuplicates", "Skip duplicates", "Content that this step sent in the last 5 days is not sent again.",
         FieldType::Flag, &FlowStep::detectDuplicates, FlowField::Advanced},
        {"newInterchangeId", "New interchange id", "Leaves the id out, so that the next adapter makes a new one.",
         FieldType::Flag, &FlowStep::newInterchangeId, FlowField::Advanced},
    });
}

} // namespace

const std::vector<StepType>& stepTypes()
{
    static const std::vector<StepType> types{
        {StepKind::Message, "message", "A message arrives", "Takes messages from a queue or subscription under a lock.",
         messageTriggerFields()},
        {StepKind::Request, "request", "An HTTP request arrives", "Answers a POST to a signed URL with 202."},
        {StepKind::Delay,
         "delay",
         "Delay",
         "Waits, without renewing the message's lock.",
         {{"duration", "Duration", "How long it waits.", FieldType::Interval, &FlowStep::duration, FlowField::Optional,
           0, Duration(90 * 24h).count()}}},
        {StepKind::Http, "http", "HTTP call", "Calls an endpoint, and fails unless it answers 2xx.", httpStepFields()},
        {StepKind::Webhook, "webhook", "Webhook", "Subscribes with a callback URL and continues with its payload.",
         webhookStepFields()},
        {StepKind::Unpack, "unpack", "Unpack", "The inbound adapter: fetches the blob, unwraps, builds the envelope.",
         unpackStepFields()},
        {StepKind::Send, "send", "Send", "The outbound adapter: sends the content to a queue or topic.",
         sendStepFields()},
        {StepKind::Publish, "publish", "Publish", "Publishes JSON with Content and Context through the PubSub API.",
         withRetryFields({})},
        {StepKind::Complete, "complete", "Complete", "Completes the message now, rather than after the last step."},
        {StepKind::Notify,
         "notify",
         "Notify",
         "Shows a text on the desktop, in the run history and in the log.",
         {{"text", "Text", "May hold @{content}, @{messageId}, @{subject}, @{property.NAME} and more.", FieldType::Text,
           &FlowStep::text, FlowField::Required}}},
    };
    return types;
}

const StepType& typeOf(StepKind kind)
{
    return stepTypes().at(static_cast<std::size_t>(kind));
}

QStringList namesOf(StepKind)
{
    QStringList keys;
    for (const StepType& type : stepTypes()) {
        keys.append(type.key);
    }
    return keys;
}

const StepType& stepTypeNamed(const QString& key)
{
    return stepTypes().at(choiceNamed(namesOf(StepKind()), key));
}

FlowStep FlowStep::of(StepKind kind)
{
    FlowStep step{.kind = kind, .name = typeOf(kind).isTrigger() ? "trigger" : typeOf(kind).key};
    if (kind == StepKind::Message) {
        step.retryInterval = 1min;
    } else if (kind == StepKind::Delay) {
        step.duration = 20s;
    } else if (kind == StepKind::Http) {
        step.duration = 2min;
    } else if (kind == StepKind::Webhook) {
        step.duration = 90 * 24h;
    } else if (kind == StepKind::Send) {
        step.retry = RetryPolicy::Fixed;
        step.retryCount = 2;
        step.retryInterval = 10s;
    }
    return step;
}

FlowStep newStepFor(const Flow& flow, StepKind kind)
{
    FlowStep step = FlowStep::of(kind);
    const QString stem = step.name;
    const auto isNamesake = [&](const FlowStep& other) {
        return other.name.compare(step.name, Qt::CaseInsensitive) == 0;
    };
    for (int number = 2; std::ranges::any_of(flow.steps, isNamesake); ++number) {
        step.name = stem + QString::number(number);
    }
    return step;
}

QString summaryOf(const FlowStep& step)
{
    const QStringList hosts = hostsOf(step);
    const QString place = step.connectionString.isEmpty() ? step.entity : step.entity + " on " + hosts.value(0);
    switch (step.kind) {
    case StepKind::Message:
        return "Receive from " + place;
    case StepKind::Delay:
        return "Wait " + formatDuration(step.duration);
    case StepKind::Http:
        return methodName(step.method) + ' ' +
               (step.urlFrom.isEmpty() ? withoutSecrets(step.url) : "to " + step.urlFrom);
    case StepKind::Webhook:
        return "Subscribe at " + withoutSecrets(step.url);
    case StepKind::Send:
        return "Send to " + place;
    default:
        return typeOf(step.kind).label;
    }
}

} // namespace busbar
