#include "fuzz/conversations.h"

#include "fuzz/samples.h"
#include "model/amqp_frames.h"
#include "model/amqp_states.h"
#include "model/connection_string.h"

namespace busbar::fuzz {
namespace {

namespace code = amqp::descriptor;
using amqp::Writer;
using Fields = std::function<void(Writer&)>;

class Script {
public:
    QByteArray text() const { return m_steps.join(stepSeparator.toByteArray()); }

    Script& raw(QByteArrayView bytes)
    {
        m_steps << bytes.toByteArray();
        return *this;
    }

    Script& frame(code::Code performative, const Fields& fields, const QByteArray& payload = {})
    {
        Writer writer;
        return raw(writer.described(performative).list([&] { fields(writer); }).raw(payload).view());
    }

    Script& open()
    {
        raw(amqp::amqpHeader).frame(code::Open, [](Writer& out) { out.utf8("c").null().uint32(512); });
        return frame(code::Begin, [](Writer& out) { out.null().uint32(0).uint32(100).uint32(100); });
    }

    /// Links get the handles 0, 1 and so on. Without a target it is a coordinator.
    Script& sender(const QString& target) { return attach(false, "c", target, {}); }

    Script& receiver(const QString& source, const Properties& filter = {})
    {
        return attach(true, source, source, filter).frame(code::Flow, [this](Writer& out) {
            out.uint32(0).uint32(100).uint32(m_deliveries).uint32(100).uint32(m_links - 1).uint32(0).uint32(9);
            out.null().boolean(false);
        });
    }

    Script& transfer(quint32 handle, const QByteArray& payload, quint32 format = 0, const QByteArray& state = {},
                     bool more = false)
    {
        const quint32 id = more ? m_deliveries : m_deliveries++;
        const auto fields = [&](Writer& out) {
            out.uint32(handle).uint32(id).binary("t").uint32(format).boolean(false).boolean(more).null().encoded(state);
        };
        return frame(code::Transfer, fields, payload);
    }

    Script& settle(quint32 id, const QByteArray& state)
    {
        return frame(code::Disposition,
                     [&](Writer& out) { out.boolean(true).uint32(id).uint32(id).boolean(false).encoded(state); });
    }

    Script& node(const QString& address) { return receiver(address).sender(address); }

    /// To the latest node.
    Script& request(const Properties& properties, const Value& body)
    {
        Writer message;
        message.described(code::ApplicationProperties).properties(properties).described(code::Value).value(body);
        return transfer(m_links - 1, message.take());
    }

    Script& manage(const QString& operation, const Properties& entries)
    {
        return request({{"operation", "com.microsoft:" + operation}}, AmqpValue{Writer().properties(entries).take()});
    }

private:
    Script& attach(bool receives, const QString& source, const QString& target, const Properties& filter)
    {
        return frame(code::Attach, [&, handle = m_links++](Writer& out) {
            out.string(QString::number(handle)).uint32(handle).boolean(receives).uint8(0).uint8(1);
            out.described(code::Source).list([&] { out.string(source).null(6).properties(filter); });
            out.described(target.isEmpty() ? code::Coordinator : code::Target).list([&] { out.string(target); });
            out.null(2).uint32(0);
        });
    }

    QByteArrayList m_steps;
    quint32 m_links = 0;
    quint32 m_deliveries = 0;
};

Value mapOf(const Properties& entries)
{
    return AmqpValue{Writer().properties(entries).take()};
}

Value listOf(const Value& item)
{
    Writer writer;
    return AmqpValue{writer.list([&] { writer.value(item); }).take()};
}

QByteArray describedList(code::Code name, const Fields& fields)
{
    Writer writer;
    return writer.described(name).list([&] { fields(writer); }).take();
}

QByteArray noteBytes()
{
    return wholeBytes(
        {.messageId = "m", .sessionId = "s", .properties = {{"n", qint32(1)}}, .body = Body::fromData("b")});
}

QByteArray modifiedState(bool defers)
{
    return describedList(code::Modified, [&](Writer& out) { out.null().boolean(defers).properties({{"p", true}}); });
}

QByteArrayList messagingScripts()
{
    const QByteArray note = noteBytes();
    const QByteArray batch = Writer().described(code::Data).binary(note).described(code::Data).binary(note).take();
    const auto command = [](code::Code name, const Fields& fields) {
        return Writer().described(code::Value).encoded(describedList(name, fields)).take();
    };
    const QByteArray transaction = "txn:1";
    return {
        Script()
            .sender("queue")
            .transfer(0, batch, amqp::batchFormat)
            .receiver("queue")
            .settle(0, modifiedState(false))
            .settle(1, amqp::state::rejected(Error(ErrorKind::NotAllowed, "r")))
            .raw("W\x20")
            .receiver("queue/$deadletterqueue")
            .frame(code::Detach, [](Writer& out) { out.uint32(1); })
            .frame(code::End, [](Writer&) {})
            .frame(code::Close, [](Writer&) {})
            .text(),
        Script()
            .sender("topic")
            .transfer(0, note.first(9), 0, {}, true)
            .transfer(0, note.sliced(9))
            .transfer(0, wholeBytes(richMessage()))
            .receiver("topic/subscriptions/all")
            .settle(0, amqp::state::accepted())
            .text(),
        Script()
            .sender({})
            .transfer(0, command(code::Declare, [](Writer&) {}))
            .sender("queue")
            .transfer(1, note)
            .transfer(1, note, 0, amqp::state::within(transaction, {}))
            .receiver("queue")
            .settle(0, amqp::state::within(transaction, amqp::state::accepted()))
            .transfer(0, command(code::Discharge, [&](Writer& out) { out.binary(transaction).boolean(false); }))
            .text(),
    };
}

QByteArrayList managementScripts()
{
    const QByteArray note = noteBytes();
    const Property numbers{"sequence-numbers", listOf(qint64(1))};
    const Property tokens{"lock-tokens", listOf(QUuid())};
    const Property count{"message-count", qint32(5)};
    const Property session{"session-id", QString("s")};
    const Property name{"rule-name", QString("r")};
    const QByteArray later = wholeBytes({.scheduledEnqueueTime = Time(std::chrono::minutes(1))});
    const auto rule = [&](const Properties& description) {
        return Properties{name, {"rule-description", mapOf(description)}};
    };
    return {
        Script()
            .sender("queue")
            .transfer(0, note)
            .receiver("queue")
            .settle(0, modifiedState(true))
            .node("queue/$management")
            .manage("peek-message", {{"from-sequence-number", qint64(0)}, count})
            .manage("receive-by-sequence-number", {numbers})
            .manage("renew-lock", {tokens})
            .manage("update-disposition", {tokens, {"disposition-status", QString("suspended")}})
            .text(),
        Script()
            .node("queue/$management")
            .manage("schedule-message", {{"messages", listOf(mapOf({{"message", later}}))}})
            .manage("cancel-scheduled-message", {numbers})
            .manage("batch-delete-messages", {count, {"enqueued-time-utc", latestTime}})
            .text(),
        Script()
            .sender("sessions")
            .transfer(0, note)
            .receiver("sessions", {{"com.microsoft:session-filter", Null()}})
            .node("sessions/$management")
            .manage("set-session-state", {session, {"session-state", QByteArray("x")}})
            .manage("get-session-state", {session})
            .manage("renew-session-lock", {session})
            .manage("get-message-sessions", {{"last-updated-time", Time()}, {"skip", qint32(0)}, {"top", qint32(9)}})
            .text(),
        Script()
            .node("topic/subscriptions/all/$management")
            .manage("add-rule", rule({{"sql-filter", mapOf({{"expression", QString("n > 0")}})},
                                      {"sql-rule-action", mapOf({{"expression", QString("SET n = 2")}})}}))
            .manage("remove-rule", {name})
            .manage("add-rule",
                    rule({{"correlation-filter",
                           mapOf({{"label", QString("a")}, {"properties", mapOf(richMessage().properties)}})}}))
            .manage("enumerate-rules", {{"top", qint32(9)}})
            .text(),
    };
}

} // namespace

QByteArrayList stepsOf(const QByteArray& conversation)
{
    QByteArrayList steps;
    for (const QString& step : QString::fromLatin1(conversation).split(QString::fromLatin1(stepSeparator))) {
        steps << step.toLatin1();
    }
    return steps;
}

QByteArray logInSteps()
{
    const auto plain = [](Writer& out) {
        out.symbol("PLAIN").binary('\0' + rootPolicyName.toUtf8() + '\0' + emulatorKey.toUtf8());
    };
    return Script().raw(amqp::saslHeader).frame(code::SaslInit, plain).open().text();
}

QByteArrayList conversations()
{
    const Properties putToken{{"operation", QString("put-token")}, {"name", QString("sb://localhost/queue")}};
    const QString token = ConnectionString::emulator().token(Time(std::chrono::minutes(5)));
    const QByteArray withToken = Script()
                                     .open()
                                     .node("$cbs")
                                     .request(putToken, token)
                                     .sender("queue")
                                     .transfer(2, noteBytes())
                                     .raw("W\x7f")
                                     .text();
    // Its target claims a field that it lacks, which shows only while the broker writes its answer.
    const QByteArray cutAttach = Script()
                                     .frame(code::Attach,
                                            [](Writer& out) {
                                                out.utf8("l")
                                                    .uint32(0)
                                                    .boolean(false)
                                                    .null(3)
                                                    .described(code::Target)
                                                    .encoded("\xc0\x08\x02\xa1\x05queue");
                                            })
                                     .text();
    return messagingScripts() + managementScripts() + QByteArrayList{logInSteps(), withToken, cutAttach};
}

} // namespace busbar::fuzz
