#pragma once

#include "model/amqp_writer.h"
#include "model/bytes.h"

/// AMQP's framing, the same at both ends of a connection.
namespace busbar::amqp {

inline constexpr qsizetype headerSize = 8; ///< Of the protocol and of a frame alike.
inline constexpr QByteArrayView amqpHeader("AMQP\x00\x01\x00\x00", headerSize);
inline constexpr QByteArrayView saslHeader("AMQP\x03\x01\x00\x00", headerSize);
inline constexpr quint32 minFrameSize = 512;

/// The format of a transfer whose data sections are whole messages.
inline constexpr quint32 batchFormat = 0x80013700;

/// A 32-bit counter or id that wraps; null is 0.
inline quint32 serial(const Item& item)
{
    return static_cast<quint32>(item.toInteger(0));
}

/// What is left of a window or credit that the peer granted at count `from`, now that the count is `current`.
inline quint32 remaining(quint32 from, quint32 granted, quint32 current)
{
    const quint32 used = current - from;
    return used > granted ? 0 : granted - used;
}

/// A frame without a body, which keeps a connection alive.
void writeEmptyFrame(Writer& writer, quint16 channel = 0, bool isSasl = false);

/// `writeFields` is given the writer, inside the performative's list. If it throws, nothing is written.
template <typename Fields>
void writeFrame(Writer& writer, quint16 channel, descriptor::Code code, const Fields& writeFields,
                std::initializer_list<QByteArrayView> payload = {})
{
    const qsizetype start = writer.size();
    writeEmptyFrame(writer, channel, code >= descriptor::SaslMechanisms);
    try {
        writer.described(code).list([&] { writeFields(writer); });
    } catch (...) {
        writer.truncate(start);
        throw;
    }
    for (const QByteArrayView part : payload) {
        writer.raw(part);
    }
    writer.overwrite(start, static_cast<quint32>(writer.size() - start));
}

/// A frame taken apart. It keeps its bytes alive.
struct Frame {
    /// The frame at the start of the input, which holds at least a header; none if it is not all there yet.
    /// Throws Error (Malformed).
    static std::optional<Frame> read(const Bytes& input, quint32 maxSize);

    Bytes bytes;
    quint16 channel = 0;
    Item performative; ///< Null in an empty frame.
    quint64 code = 0;
    Bytes payload;
};

/// Service Bus sends a lock token as the delivery tag, in .NET's byte order for a GUID.
std::array<char, 16> deliveryTagOf(const QUuid& lockToken);
QUuid lockTokenOf(QByteArrayView deliveryTag); ///< Null unless it has 16 bytes.

} // namespace busbar::amqp
