#include "store/log_check.h"

#include "model/checksum.h"

#include <QFile>
#include <QtEndian>

// The format is described in https://www.sqlite.org/fileformat.html#the_write_ahead_log

namespace busbar::store {
namespace {

constexpr qsizetype logHeaderBytes = 32;
constexpr qsizetype frameHeaderBytes = 24;
constexpr quint32 bigEndianLog = 0x377f0683;

template <typename Number>
Number numberAt(const QByteArray& bytes, qsizetype offset)
{
    return qFromBigEndian<Number>(bytes.constData() + offset);
}

} // namespace

bool isLogDamaged(const QString& path)
{
    QFile log(path);
    if (log.size() <= logHeaderBytes || !log.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QByteArray header = log.read(logHeaderBytes);
    if (header.size() != logHeaderBytes) {
        return true;
    }
    if (numberAt<quint32>(header, 0) == bigEndianLog) { // Its sums are of another kind.
        return false;
    }
    auto sum = numberAt<quint64>(header, 24);
    if (checksum(header.first(24)) != sum) { // It was synced before the first frame was written.
        return true;
    }

    const qsizetype frameBytes = frameHeaderBytes + numberAt<quint32>(header, 8);
    bool hasEnded = false;
    bool followsCommit = false;
    for (QByteArray frame; (frame = log.read(frameBytes)).size() == frameBytes;) {
        const QByteArrayView bytes = frame;
        const quint64 sumBefore = std::exchange(sum, numberAt<quint64>(frame, 16));
        const bool isCurrent =
            numberAt<quint64>(frame, 8) == numberAt<quint64>(header, 16); // Else from before a reuse.
        const bool isSound =
            isCurrent && checksum(bytes.sliced(frameHeaderBytes), checksum(bytes.first(8), sumBefore)) == sum;
        if (hasEnded && followsCommit && isSound) { // It was written only once that commit had been synced.
            return true;
        }
        hasEnded = hasEnded || !isSound;
        followsCommit = numberAt<quint32>(frame, 4) != 0;
    }
    return false;
}

} // namespace busbar::store
