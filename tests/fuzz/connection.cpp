#include "access/access.h"
#include "amqp/serve.h"
#include "engine/engine.h"
#include "fuzz/conversations.h"
#include "fuzz/memory_storage.h"
#include "fuzz/mutations.h"
#include "fuzz/socket.h"
#include "fuzz/subject.h"
#include "model/amqp_frames.h"
#include "model/json.h"

#include <QCoreApplication>

namespace busbar::fuzz {
namespace {

Topology smallNamespace()
{
    const Rule marking{"marking", SqlExpression{"n > 0 OR sys.Label LIKE 'a%'"}, SqlExpression{"SET n = n + 1"}};
    return {{{EntityKind::Queue, {"queue"}, {.maxDeliveryCount = 2}},
             {EntityKind::Queue, {"sessions"}, {.requiresSession = true, .requiresDuplicateDetection = true}},
             {EntityKind::Topic, {"topic"}},
             {EntityKind::Subscription, {"topic", "all"}, {}, {Rule::matchAll()}},
             {EntityKind::Subscription, {"topic", "some"}, {.forwardTo = "queue"}, {marking}}}};
}

void runPostedEvents()
{
    for (int turn = 0; turn < 4; ++turn) {
        QCoreApplication::sendPostedEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

QByteArray framed(QByteArrayView body, quint16 channel)
{
    amqp::Writer frame;
    amqp::writeEmptyFrame(frame, channel);
    frame.raw(body).overwrite(0, static_cast<quint32>(amqp::headerSize + body.size()));
    return frame.take();
}

void takeStep(QByteArrayView step, Socket& stream, engine::Clock& clock)
{
    if (step.startsWith(Wait) && step.size() > 1) {
        clock.advance(std::chrono::seconds(5) * static_cast<quint8>(step[1]));
    } else if (step.startsWith(FrameOnChannel0)) {
        stream.arrive(framed(step, 0));
    } else {
        stream.arrive(step.startsWith(FrameOnChannel1) ? framed(step.sliced(1), 1) : step.toByteArray());
    }
    runPostedEvents();
}

void checkAnswers(Bytes rest)
{
    while (!rest.isEmpty()) {
        require(rest.size() >= amqp::headerSize, "The broker sends whole headers.");
        qsizetype used = amqp::headerSize;
        if (!rest.view().startsWith("AMQP")) {
            const std::optional<amqp::Frame> frame = amqp::Frame::read(rest, 256 * 1024);
            require(frame.has_value(), "The broker sends whole frames.");
            for (amqp::Reader fields = frame->performative.elements(); !fields.atEnd();) {
                fields.next();
            }
            used = frame->bytes.size();
        }
        rest = rest.sliced(used, rest.size() - used);
    }
}

/// A restart and the explorer both depend on these.
void checkWhatIsKept(engine::Engine& engine)
{
    const Reply<std::vector<engine::Delivery>> checkEach(&engine, [](const auto& deliveries) {
        for (const engine::Delivery& delivery : deliveries.value()) {
            fromJson<ReceivedMessage>(toJson(ReceivedMessage{decode(delivery.encoded), delivery.stamp}));
        }
    });
    for (const EntityInfo& info : engine.entities()) {
        fromJson<EntityDescription>(parseJson(printJson(toJson(info.description))));
        if (info.counts.active + info.counts.scheduled > 0) {
            engine.peek(info.description.address, 0, 9, {}, checkEach);
        }
        if (info.counts.deadLetters > 0) {
            engine.peek(info.description.address.deadLetters(), 0, 9, {}, checkEach);
        }
    }
    runPostedEvents();
}

void checkConnection(const QByteArray& input)
{
    static const QByteArray logIn = logInSteps() + stepSeparator.toByteArray();
    MemoryStorage storage;
    engine::Clock clock([] { return Time(); });
    engine::Engine engine(storage, clock);
    engine.apply(smallNamespace());
    const access::Access access(engine, {"primary", "secondary", "local"}, access::EmulatorKey::Loopback);

    auto stream = std::make_unique<Socket>();
    bool hungUp = false;
    amqp::serve({stream.get(), true, [&] { hungUp = true; }, "127.0.0.1:1", "AMQP"}, engine, access);
    const QByteArray steps = input.startsWith("AMQP") ? input : logIn + input;
    for (const QByteArray& step : stepsOf(steps)) {
        if (!hungUp) {
            takeStep(step, *stream, clock);
        }
    }
    checkAnswers(stream->output());
    stream.reset();
    runPostedEvents();
    checkWhatIsKept(engine);

    if (!steps.contains(emulatorKey.toUtf8()) && !steps.contains("put-token")) {
        require(std::ranges::none_of(engine.entities(), [](const EntityInfo& info) { return info.counts.arrived > 0; }),
                "Nothing arrives without credentials.");
    }
}

} // namespace

Check connectionCheck()
{
    return {checkConnection, conversations(), mutateConversation};
}

} // namespace busbar::fuzz
