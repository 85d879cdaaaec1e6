#include "amqp/wire.h"

namespace busbar::test {
namespace {

namespace code = amqp::descriptor;

constexpr int patience = 120'000;

void demand(bool holds, const QString& failure)
{
    if (!holds) {
        throw Error(ErrorKind::Internal, failure);
    }
}

void checkAsPythonReads(const Frame& frame)
{
    static const QHash<quint64, int> fieldCounts{
        {code::Open, 10},     {code::Begin, 8},          {code::Attach, 14},    {code::Flow, 11},
        {code::Transfer, 11}, {code::Disposition, 6},    {code::Detach, 3},     {code::End, 1},
        {code::Close, 1},     {code::SaslMechanisms, 1}, {code::SaslOutcome, 2}};
    demand(frame.body.startsWith(QByteArrayView("\x00\x53", 2)), "A descriptor is not in its one-byte form.");
    int count = 0;
    for (amqp::Reader fields = frame.performative().elements(); !fields.atEnd(); fields.next()) {
        ++count;
    }
    demand(count == fieldCounts.value(frame.code()), QString("Frame %1 has %2 fields.").arg(frame.code()).arg(count));
}

} // namespace

quint64 Frame::code() const
{
    return performative().descriptor().value_or(0);
}

amqp::Item Frame::field(int index) const
{
    amqp::Reader fields = performative().elements();
    fields.skip(index);
    return fields.next();
}

amqp::Item NodeReply::section(quint64 code) const
{
    for (amqp::Reader sections(bytes); !sections.atEnd();) {
        if (const amqp::Item section = sections.next(); section.descriptor() == code) {
            return section;
        }
    }
    return {};
}

Wire::Wire(quint16 port, const Way& way)
{
    m_socket.connectToHost(way.address, port);
    demand(m_socket.waitForConnected(patience), m_socket.errorString());
    m_socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
    if (way.isEncrypted) {
        m_socket.setPeerVerifyMode(QSslSocket::VerifyNone);
        m_socket.startClientEncryption();
        demand(m_socket.waitForEncrypted(patience), m_socket.errorString());
    }
    if (way.isWebSocket) {
        write("GET /$servicebus/websocket HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
              "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\n\r\n");
        QByteArray head;
        while (!head.endsWith("\r\n\r\n")) {
            head += readSocket(1);
        }
        demand(head.startsWith("HTTP/1.1 101"), head);
        m_isWebSocket = true;
    }
}

QByteArray Wire::wrapped(const QByteArray& bytes) const
{
    if (!m_isWebSocket) {
        return bytes;
    }
    amqp::Writer message;
    message.number<quint8>(0x82);
    if (bytes.size() < 126) {
        message.number(static_cast<quint8>(0x80 | bytes.size()));
    } else if (bytes.size() <= 0xffff) {
        message.number<quint8>(0xfe).number(static_cast<quint16>(bytes.size()));
    } else {
        message.number<quint8>(0xff).number(static_cast<quint64>(bytes.size()));
    }
    return message.number<quint32>(0).raw(bytes).take(); // A mask of zeros changes nothing.
}

void Wire::write(const QByteArray& bytes)
{
    m_socket.write(wrapped(bytes));
    m_socket.flush();
    while (m_socket.bytesToWrite() + m_socket.encryptedBytesToWrite() > 0 && m_socket.waitForBytesWritten(patience)) {
    }
}

void Wire::send(code::Code code, const Fields& fields, const QByteArray& payload)
{
    write(frameOf(code, fields, payload));
}

QByteArray Wire::readSocket(qsizetype size)
{
    while (m_socket.bytesAvailable() < size) {
        demand(m_socket.waitForReadyRead(patience), "The broker sent nothing: " + m_socket.errorString());
    }
    return m_socket.read(size);
}

QByteArray Wire::read(qsizetype size)
{
    if (!m_isWebSocket) {
        return readSocket(size);
    }
    while (m_unwrapped.size() < size) {
        qint64 length = readSocket(2).back();
        if (length == 126) {
            length = qFromBigEndian<quint16>(readSocket(2).constData());
        } else if (length == 127) {
            length = qFromBigEndian<qint64>(readSocket(8).constData());
        }
        m_unwrapped += readSocket(length);
    }
    const QByteArray bytes = m_unwrapped.first(size);
    m_unwrapped.remove(0, size);
    return bytes;
}

Frame Wire::next()
{
    const Frame frame{read(qFromBigEndian<quint32>(read(8).constData()) - 8)};
    if (!frame.body.isEmpty()) {
        checkAsPythonReads(frame);
        m_transfersSeen += frame.code() == code::Transfer ? 1 : 0;
    }
    return frame;
}

Frame Wire::expect(code::Code code)
{
    Frame frame = next();
    while (frame.code() != code && frame.code() == code::Flow) {
        frame = next();
    }
    demand(frame.code() == code,
           QString("Expected frame %1, got %2.").arg(int{code}).arg(QString(frame.body.toPercentEncoding(" "))));
    return frame;
}

bool Wire::isClosedByBroker()
{
    return m_socket.state() == QAbstractSocket::UnconnectedState || m_socket.waitForDisconnected(patience);
}

qint64 Wire::sasl(const QByteArray& mechanism, const QByteArray& response)
{
    const QByteArray header("AMQP\x03\x01\x00\x00", 8);
    write(header);
    demand(read(8) == header, "The SASL header was not echoed.");
    demand(expect(code::SaslMechanisms).body.contains(mechanism), "The mechanism is not offered.");
    send(code::SaslInit, [&](amqp::Writer& writer) { writer.symbol(mechanism).binary(response); });
    return expect(code::SaslOutcome).field(0).toInteger();
}

void Wire::open(quint32 maxFrameSize, quint32 window, quint32 idleTimeout)
{
    const QByteArray header("AMQP\x00\x01\x00\x00", 8);
    write(header);
    send(code::Open,
         [&](amqp::Writer& writer) { writer.utf8("test").null().uint32(maxFrameSize).null().uint32(idleTimeout); });
    send(code::Begin, [&](amqp::Writer& writer) { writer.null().uint32(0).uint32(window).uint32(5000); });
    demand(read(8) == header, "The AMQP header was not echoed.");
    demand(expect(code::Open).field(2).toInteger() >= 512, "The frame size is too small.");
    demand(expect(code::Begin).field(2).toInteger() > 0, "The window is shut.");
}

void Wire::logIn()
{
    demand(sasl("PLAIN", QByteArrayLiteral("\0RootManageSharedAccessKey\0SAS_KEY_VALUE")) == 0, "The key was refused.");
    open();
}

quint32 Wire::attach(bool isReceiver, const QString& source, const QString& target, const ReceiverTerms& terms)
{
    const quint32 handle = m_nextHandle++;
    send(code::Attach, [&](amqp::Writer& writer) {
        writer.string(QString("link%1").arg(handle)).uint32(handle).boolean(isReceiver);
        writer.uint8(terms.presettled ? 1 : 0).uint8(isReceiver && !terms.presettled ? 1 : 0);
        writer.described(code::Source).list([&] {
            writer.string(source);
            if (terms.filter) {
                writer.null(6).map([&] { terms.filter(writer); });
            }
        });
        if (target == u"coordinator") {
            writer.described(code::Coordinator).list([] {});
        } else {
            writer.described(code::Target).list([&] { writer.string(target); });
        }
        writer.null(2).uint32(0);
    });
    return handle;
}

quint32 Wire::attachSender(const QString& address)
{
    return attach(false, "client", address, {});
}

quint32 Wire::attachReceiver(const QString& address, const ReceiverTerms& terms)
{
    return attach(true, address, terms.target, terms);
}

quint32 Wire::sender(const QString& address)
{
    const quint32 handle = attachSender(address);
    demand(!expect(code::Attach).field(6).isNull(), "The sender was refused.");
    demand(expect(code::Flow).field(6).toInteger() > 0, "The sender got no credit.");
    return handle;
}

quint32 Wire::receiver(const QString& address, const ReceiverTerms& terms)
{
    const quint32 handle = attachReceiver(address, terms);
    demand(!expect(code::Attach).field(5).isNull(), "The receiver was refused.");
    return handle;
}

void Wire::flow(quint32 handle, quint32 deliveryCount, quint32 credit, bool drain, quint32 window)
{
    send(code::Flow, [&](amqp::Writer& writer) {
        writer.uint32(m_transfersSeen).uint32(window).uint32(m_nextDeliveryId).uint32(5000);
        writer.uint32(handle).uint32(deliveryCount).uint32(credit).null().boolean(drain);
    });
}

void Wire::transfer(quint32 handle, const QByteArray& message, quint32 format, const QByteArray& state)
{
    constexpr qsizetype part = 60'000;
    const quint32 id = m_nextDeliveryId++;
    for (qsizetype start = 0; start == 0 || start < message.size(); start += part) {
        const auto fields = [&](amqp::Writer& writer) {
            writer.uint32(handle).uint32(id).binary(QByteArray::number(id)).uint32(format).boolean(false);
            writer.boolean(start + part < message.size()).null().encoded(state);
        };
        send(code::Transfer, fields, message.mid(start, part));
    }
}

void Wire::settle(quint32 first, quint32 last, const QByteArray& state)
{
    send(code::Disposition,
         [&](amqp::Writer& writer) { writer.boolean(true).uint32(first).uint32(last).boolean(false).encoded(state); });
}

QByteArray Wire::refusal()
{
    const Frame attach = expect(code::Attach);
    const Frame detach = next();
    demand(attach.field(5).isNull() && attach.field(6).isNull(), "The link was accepted.");
    demand(detach.code() == code::Detach && detach.field(1).toBool(), "No closing detach follows at once.");
    return conditionIn(detach.field(2));
}

NodeReply Wire::request(const QString& node, const Properties& properties, const Fields& body,
                        const QByteArray& messageId)
{
    if (!m_requestLinks.contains(node)) {
        flow(receiver(node, {.target = node}), 0, 1000);
        m_requestLinks[node] = sender(node);
    }
    amqp::Writer message;
    message.described(code::Properties).list([&] { message.encoded(messageId); });
    message.described(code::ApplicationProperties).properties(properties);
    body(message.described(code::Value));
    transfer(m_requestLinks[node], message.take());

    // Go's SDK waits for the request to be accepted as well as for the reply.
    Frame first = next();
    Frame second = next();
    if (first.code() == code::Disposition) {
        std::swap(first, second);
    }
    demand(first.code() == code::Transfer && second.field(4).descriptor() == code::Accepted,
           "The request was not both accepted and answered.");
    return {first.payload()};
}

NodeReply Wire::putToken(const QString& entity, const QString& token)
{
    return request("$cbs", {{"operation", QString("put-token")}, {"name", "sb://localhost/" + entity}},
                   [&](amqp::Writer& writer) { writer.string(token); });
}

NodeReply Wire::manage(const QString& entity, const QString& operation, const Fields& entries,
                       const Properties& properties)
{
    Properties all = properties;
    setProperty(all, "operation", "com.microsoft:" + operation);
    return request(entity + "/$management", all, [&](amqp::Writer& writer) { writer.map([&] { entries(writer); }); });
}

QByteArray frameOf(code::Code code, const Fields& fields, const QByteArray& payload, quint16 channel)
{
    const QByteArray body = described(code, fields) + payload;
    amqp::Writer frame;
    frame.number(static_cast<quint32>(body.size() + 8))
        .number<quint8>(2)
        .number<quint8>(code == code::SaslInit ? 1 : 0);
    return frame.number(channel).raw(body).take();
}

QByteArray bytesOf(const Message& message)
{
    const EncodedMessage encoded = encode(message);
    return encoded.head.toByteArray() + encoded.body.toByteArray();
}

QByteArray described(code::Code code, const Fields& fields)
{
    amqp::Writer writer;
    writer.described(code).list([&] {
        if (fields) {
            fields(writer);
        }
    });
    return writer.take();
}

QByteArray conditionIn(const amqp::Item& error)
{
    return error.elements().next().bytes().toByteArray();
}

quint8 typeOf(const amqp::Item& item)
{
    return static_cast<quint8>(item.encoded().at(0));
}

} // namespace busbar::test
