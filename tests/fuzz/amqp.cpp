#include "fuzz/mutations.h"
#include "fuzz/samples.h"
#include "fuzz/subject.h"
#include "model/amqp_frames.h"
#include "model/blob.h"
#include "model/json.h"

namespace busbar::fuzz {
namespace {

/// NaN does not equal itself, but its encoding does.
QByteArray encodingOf(const Value& value)
{
    return amqp::Writer().value(value).take();
}

bool walkItem(const amqp::Item& item, int depth)
{
    if (const Value value = item.toValue();
        !item.encoded().isEmpty() && !hasByteOrderMark(item.encoded().toByteArray())) {
        const QByteArray written = encodingOf(value);
        require(encodingOf(amqp::Reader(written).next().toValue()) == written, "A value survives AMQP.");
        require(accepted([&] { return fromJson<Value>(parseJson(printJson(valueToJson(value)))); }).has_value(),
                "The JSON of any value can be read.");
    }
    if (depth > 0) {
        accepted([&] { return item.descriptor(); });
        amqp::Reader elements = item.elements();
        for (int count = 0; count < 20 && !elements.atEnd(); ++count) {
            accepted([&, element = elements.next()] { return walkItem(element.undescribed(), depth - 1); });
        }
    }
    return true;
}

void checkValues(const QByteArray& input)
{
    accepted([&] { return walkItem(amqp::Reader(input).next(), 3); });
    accepted([&] { return input.size() >= amqp::headerSize && amqp::Frame::read(input, 4096).has_value(); });
}

QByteArray stamped(const EncodedMessage& message, const Stamp& stamp)
{
    amqp::Writer writer;
    writeStampedHead(writer, Head(message.head.view()), stamp);
    return writer.raw(message.body.view()).take();
}

/// What was accepted must be fit for everything that the broker and the explorer then do with it.
void checkMessage(const QByteArray& input)
{
    const auto sent = accepted([&] { return EncodedMessage::split(input); });
    if (!sent) {
        return;
    }
    const Message message = decode(*sent);
    claimedBlobPath(*sent);
    message.body.content();
    accepted([&] { return readStamp(Head(sent->head.view())); });

    const Stamp stamp{.sequenceNumber = 7, .timeToLive = std::chrono::days(99), .lock = MessageLock{}};
    const EncodedMessage delivered = EncodedMessage::split(stamped(*sent, stamp));
    require(readStamp(Head(delivered.head.view())).sequenceNumber == 7, "A sender cannot forge the broker's stamp.");
    require(delivered.body == sent->body, "A body keeps its bytes.");

    const Json json = toJson(message);
    const Message fromText = fromJson<Message>(parseJson(printJson(json)));
    require(fromText.body.content() == message.body.content(), "A body survives JSON.");
    if (!hasByteOrderMark(input)) {
        const QByteArray again = wholeBytes(message);
        require(wholeBytes(decode(EncodedMessage::split(again))) == again, "A message survives its encoding.");
    }
}

QByteArrayList valueSeeds()
{
    QByteArrayList seeds{amqp::Writer().properties(richMessage().properties).take(),
                         amqp::Writer().symbolArray({"a", "b"}).take(),
                         encodingOf(Ticks::min()),
                         encodingOf(DateTimeOffset{Ticks::min()}),
                         encodingOf(Decimal{{0x5f, 0xfe, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}}),
                         encodingOf(char32_t(0xfeff))};
    amqp::Writer frame;
    amqp::writeFrame(frame, 0, amqp::descriptor::Flow, [](amqp::Writer& fields) { fields.uint32(1); });
    return seeds << frame.take();
}

QByteArrayList messageSeeds()
{
    const Message scheduled{.timeToLive = std::chrono::days(99),
                            .scheduledEnqueueTime = Time(),
                            .body = Body::fromData("http://a/blobs/c/n?sig=1")};
    amqp::Writer odd;
    odd.described(amqp::descriptor::Header).list([&] { odd.boolean(true).uint8(9).int64(-never.count() * 2); });
    odd.described(amqp::descriptor::MessageAnnotations).map([&] { odd.symbol("x-opt-sequence-number").int64(1); });
    odd.described("amqp:properties:list").list([&] { odd.uuid({}).binary("user"); });
    odd.described(amqp::descriptor::Sequence).list([&] { odd.int32(1); });
    odd.described(amqp::descriptor::Footer).map([] {});
    return {wholeBytes(richMessage()), wholeBytes(scheduled), odd.take(),
            amqp::Writer().described(amqp::descriptor::Properties).stringArray({"id"}).take()};
}

} // namespace

Subject amqpSubject()
{
    QByteArrayList words{"$cbs",
                         "/$management",
                         "/$deadletterqueue",
                         "/$transfer",
                         "topic/subscriptions/all",
                         "sessions",
                         "completed",
                         "abandoned",
                         "defered",
                         "suspended",
                         "EXTERNAL",
                         "com.microsoft:transfer-destination-address"};
    for (int code = amqp::descriptor::Open; code <= amqp::descriptor::Footer; ++code) {
        words << amqp::Writer().described(code).take();
    }
    for (const Property& property : richMessage().properties) {
        words << encodingOf(property.value);
    }
    return {{{checkValues, valueSeeds(), mutateAmqp},
             {checkMessage, messageSeeds(), mutateAmqp},
             connectionCheck(),
             webSocketCheck()},
            words};
}

} // namespace busbar::fuzz
