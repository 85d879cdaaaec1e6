#include "model/amqp_frames.h"

#include "model/amqp_errors.h"

namespace busbar::amqp {

void writeEmptyFrame(Writer& writer, quint16 channel, bool isSasl)
{
    writer.number<quint32>(headerSize).number<quint8>(2).number<quint8>(isSasl ? 1 : 0).number(channel);
}

std::optional<Frame> Frame::read(const Bytes& input, quint32 maxSize)
{
    const auto size = qFromBigEndian<quint32>(input.data());
    if (size < headerSize || size > maxSize) {
        failProtocol(QString("a frame has %1 bytes, outside 8 to %2").arg(size).arg(maxSize));
    }
    if (input.size() < size) {
        return std::nullopt;
    }
    const qsizetype bodyOffset = qsizetype{static_cast<quint8>(input.data()[4])} * 4;
    if (bodyOffset < headerSize || std::cmp_greater(bodyOffset, size)) {
        failProtocol("a frame's body lies outside it");
    }
    Frame frame{input.sliced(0, size), qFromBigEndian<quint16>(input.data() + 6)};
    Reader body(frame.bytes.view().sliced(bodyOffset));
    frame.performative = body.next();
    frame.code = frame.performative.descriptor().value_or(0);
    frame.payload = frame.bytes.sliced(body.rest());
    return frame;
}

std::array<char, 16> deliveryTagOf(const QUuid& lockToken)
{
    std::array<char, 16> bytes{};
    qToLittleEndian<quint32>(lockToken.data1, bytes.data());
    qToLittleEndian(lockToken.data2, bytes.data() + 4);
    qToLittleEndian(lockToken.data3, bytes.data() + 6);
    std::memcpy(bytes.data() + 8, lockToken.data4, 8);
    return bytes;
}

QUuid lockTokenOf(QByteArrayView deliveryTag)
{
    QUuid token;
    if (deliveryTag.size() == 16) {
        token.data1 = qFromLittleEndian<quint32>(deliveryTag.data());
        token.data2 = qFromLittleEndian<quint16>(deliveryTag.data() + 4);
        token.data3 = qFromLittleEndian<quint16>(deliveryTag.data() + 6);
        std::memcpy(token.data4, deliveryTag.data() + 8, 8);
    }
    return token;
}

} // namespace busbar::amqp
