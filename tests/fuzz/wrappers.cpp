#include "flows/envelope.h"
#include "fuzz/mutations.h"
#include "fuzz/samples.h"
#include "fuzz/subject.h"
#include "model/blob_reference.h"
#include "model/flow_fields.h"
#include "model/message_actions.h"
#include "model/pubsub.h"
#include "model/test_controls.h"

namespace busbar::fuzz {
namespace {

/// An escape can spell a byte-order mark too.
bool mayHoldByteOrderMark(const QByteArray& input)
{
    return hasByteOrderMark(input) || input.toLower().contains("feff") || input.contains("65279");
}

void checkWrapper(const QByteArray& input)
{
    const std::optional<Wrapper> wrapper = findWrapper(input);
    if (!wrapper || mayHoldByteOrderMark(input)) {
        return;
    }
    require(findWrapper(printWrapper(*wrapper, WrapperType::Json)) == wrapper, "A wrapper survives JSON.");
    if (const auto xml = accepted([&] { return printWrapper(*wrapper, WrapperType::Xml); })) {
        const Wrapper again = parseWrapper(*xml, WrapperType::Xml);
        require(again.body == wrapper->body && again.metadata == wrapper->metadata, "A wrapper survives XML.");
    }
}

void checkBlobReference(const QByteArray& input)
{
    if (const std::optional<BlobReference> reference = findBlobReference(input)) {
        const QUrl again = parseBlobReference(printBlobReference(*reference)).url;
        require(again.host() == reference->url.host(), "A reference leads to the same host once it is printed.");
    }
}

void checkEnvelope(const QByteArray& input)
{
    if (const auto opened = accepted([&] { return flows::openEnvelope(input); })) {
        const flows::Cargo cargo{opened->content, {}, {decode(EncodedMessage::split(wholeBytes(opened->message)))}};
        parseJson(flows::printTriggerOutput(cargo));
        const QByteArray content = flows::openEnvelope(flows::printEnvelope(cargo)).content;
        require(content == opened->content || mayHoldByteOrderMark(input), "Content survives an envelope.");
    }
}

template <typename T>
std::optional<T> readAndReread(const QByteArray& input)
{
    std::optional<T> value = accepted([&] { return fromJson<T>(parseJson(input)); });
    if (value && !mayHoldByteOrderMark(input)) {
        fromJson<T>(parseJson(printJson(toJson(*value))));
    }
    return value;
}

template <typename T>
void checkForm(const QByteArray& input)
{
    readAndReread<T>(input);
}

void checkFlow(const QByteArray& input)
{
    const std::optional<Flow> flow = readAndReread<Flow>(input);
    if (flow && accepted([&] { return validate(*flow), true; })) {
        withSecretsOf(*flow, withoutSecrets(*flow));
        std::ranges::for_each(flow->steps, summaryOf);
    }
}

void checkJson(const QByteArray& input)
{
    if (const auto json = accepted([&] { return parseJson(input); })) {
        require(*json == Json::parse(input.begin(), input.end(), nullptr, true, true),
                "It reads what the library does.");
    }
}

template <typename T>
QByteArrayList printedSeed(const T& value)
{
    return {printJson(toJson(value))};
}

QByteArrayList flowSeeds()
{
    QByteArrayList seeds;
    for (FlowTemplate& each : flowTemplates()) {
        each.flow.trigger.entity = "t/subscriptions/s";
        each.flow.trigger.connectionString = ConnectionString::emulator().toString();
        for (FlowStep& step : each.flow.steps) {
            step.entity = "q";
            step.url = step.unsubscribeUrl = "http://u:p@host:1/a?sig=1";
            step.headers = "Authorization: Basic a";
            step.allowedHosts = {"host:1"};
        }
        seeds << printedSeed(each.flow);
    }
    return seeds;
}

} // namespace

Subject wrappersSubject()
{
    const Wrapper wrapper{"body", {{"key", "a\r\nb"}}, true, "run", "interchange"};
    const ReceivedMessage received{richMessage(), {.lock = MessageLock{}}};
    const ActionRequest action{{{{{1, 2}}}, {ShownState::Active}},
                               {ActionKind::Move, Address{"q"}, {}, {}, false, Message{.subject = "a"}}};
    const EntityDescription entity{EntityKind::Subscription, {"t", "s"}, {.forwardTo = "q"},
                                   {Rule::matchAll()},       {},         {{"p", Right::Send, "k"}}};
    QByteArrayList words{"null",
                         "true",
                         "[]",
                         "{}",
                         "-1",
                         "1e999",
                         "18446744073709551615",
                         "\\ud83d\\ude8c",
                         "\\u0000",
                         "/**/",
                         "@{content}",
                         "\"bodyAmqp\":",
                         "\"headAmqp\":",
                         "<![CDATA[",
                         "<!DOCTYPE a>",
                         "&#xD;",
                         "<!---->"};
    for (const StepType& type : stepTypes()) {
        for (const FlowField& field : type.fields) {
            words << field.key;
        }
    }
    std::vector<Check> checks{
        {checkWrapper, {printWrapper(wrapper, WrapperType::Json), printWrapper(wrapper, WrapperType::Xml)}},
        {checkBlobReference, {"https://host/blobs/c/n?sig=1", printBlobReference({QUrl("http://host/a"), "a", "i"})}},
        {checkEnvelope, {flows::printEnvelope({"content", {}, received})}},
        {checkFlow, flowSeeds()},
        {checkJson, {"{\"a\": [1, -2.5, {\"b\": null}, \"\\u00e9\"], /* c */ \"d\": true}"}},
        {checkForm<ReceivedMessage>, printedSeed(received)},
        {checkForm<ActionRequest>, printedSeed(action)},
        {checkForm<EntityDescription>, printedSeed(entity)},
        {checkForm<Fault>, printedSeed(Fault{.calls = {FaultCall::Send}, .count = 1})},
        {checkForm<PubSubSettings>, printedSeed(PubSubSettings())}};
    for (Check& check : checks) {
        check.mutate = mutateJson;
    }
    return {checks, words};
}

} // namespace busbar::fuzz
