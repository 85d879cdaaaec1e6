#include "ui/messages/body/packing.h"

#include "model/error.h"

#include <QScopeGuard>
#include <QStringDecoder>

#define ZLIB_CONST
#include <zlib.h>

#include <array>

namespace busbar::ui::body {
namespace {

constexpr QByteArrayView gzipMagic("\x1f\x8b\x08");

/// Record types of the .NET Binary Format for XML (MC-NBFX). A text record's type plus one also ends the element.
enum Record : quint8 {
    EndElement = 0x01,
    DefaultNamespace = 0x08,
    PrefixedNamespace = 0x09,
    Zero = 0x80,
    One = 0x82,
    False = 0x84,
    True = 0x86,
    Utf8 = 0x98, ///< This and the next two kinds come in three types, with lengths of 1, 2 and 4 bytes.
    Binary = 0x9e,
    Utf16 = 0xb6,
    Empty = 0xa8,
};

class RecordReader {
public:
    explicit RecordReader(QByteArrayView bytes) : m_rest(bytes) {}

    quint8 byte() { return static_cast<quint8>(take(1).front()); }

    void skipName()
    {
        const quint8 length = byte();
        take(length < 0x80 ? length : (length & 0x7f) + (byte() << 7));
    }

    QByteArray text(int type)
    {
        if (type >= Utf8 && type < Binary + 6) {
            return counted((type - Utf8) % 6).toByteArray();
        }
        if (type >= Utf16 && type < Utf16 + 6) {
            return QString(QStringDecoder(QStringDecoder::Utf16LE)(counted(type - Utf16))).toUtf8();
        }
        if (type >= Zero && type <= True) {
            return std::array{"0", "1", "false", "true"}.at((type - Zero) / 2);
        }
        if (type != Empty) {
            throw Error(ErrorKind::InvalidArgument, "The .NET binary XML holds more than text.");
        }
        return {};
    }

private:
    QByteArrayView counted(int widthStep)
    {
        qint64 length = 0;
        for (int index = 0; index < 1 << (widthStep / 2); ++index) {
            length |= qint64{byte()} << (8 * index);
        }
        return take(length);
    }

    QByteArrayView take(qint64 size)
    {
        if (size > m_rest.size()) {
            throw Error(ErrorKind::InvalidArgument, "The .NET binary XML ends too early.");
        }
        return std::exchange(m_rest, m_rest.sliced(size)).first(size);
    }

    QByteArrayView m_rest;
};

} // namespace

std::optional<QByteArray> openGzip(QByteArrayView bytes, qsizetype limit)
{
    z_stream stream{};
    if (!bytes.startsWith(gzipMagic) || inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) {
        return std::nullopt;
    }
    const auto release = qScopeGuard([&stream] { inflateEnd(&stream); });
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());

    QByteArray content;
    QByteArray piece(64 * 1024, Qt::Uninitialized);
    for (;;) {
        stream.next_out = reinterpret_cast<Bytef*>(piece.data());
        stream.avail_out = static_cast<uInt>(piece.size());
        const int status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            throw Error(ErrorKind::InvalidArgument, "The gzip data is damaged or ends too early.");
        }
        content.append(piece.constData(), piece.size() - stream.avail_out);
        if (content.size() > limit) {
            throw Error(ErrorKind::MessageTooLarge,
                        QString("The gzip data unpacks to more than %1 MB.").arg(limit / 1024 / 1024));
        }
        if (status == Z_STREAM_END) {
            if (!bytes.last(stream.avail_in).startsWith(gzipMagic)) {
                return content;
            }
            inflateReset(&stream); // Joined gzip files are one file.
        }
    }
}

std::optional<QByteArray> openBinaryXml(QByteArrayView bytes)
{
    if (!bytes.startsWith("@\x06string") && !bytes.startsWith("@\014base64Binary")) {
        return std::nullopt;
    }
    RecordReader reader(bytes.sliced(1));
    reader.skipName();
    QByteArray content;
    for (quint8 type = reader.byte(); type != EndElement; type = reader.byte()) {
        if (type == PrefixedNamespace) {
            reader.skipName();
        }
        if (type == DefaultNamespace || type == PrefixedNamespace) {
            reader.skipName();
            continue;
        }
        content += reader.text(type & ~1);
        if (type % 2 == 1) {
            break;
        }
    }
    return content;
}

} // namespace busbar::ui::body
