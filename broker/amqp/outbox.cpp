#include "amqp/outbox.h"

#include "engine/engine.h"
#include "model/amqp_states.h"

namespace busbar::amqp {

Outbox::Outbox(Peer peer, engine::Engine& engine) : m_peer(std::move(peer)), m_engine(engine)
{
    connect(m_peer.stream, &QIODevice::bytesWritten, this, &Outbox::madeRoom);
}

void Outbox::settle(quint16 channel, Role role, quint32 deliveryId, const QByteArray& state)
{
    if (m_settlements && m_settlements->channel == channel && m_settlements->role == role && deliveryId != 0 &&
        m_settlements->last + 1 == deliveryId && m_settlements->state == state) {
        m_settlements->last = deliveryId;
        return;
    }
    writeSettlements();
    m_settlements = {channel, role, deliveryId, deliveryId, state};
    scheduleFlush();
}

void Outbox::writeSettlements()
{
    if (!m_settlements) {
        return;
    }
    const Settlements range = *std::exchange(m_settlements, std::nullopt);
    if (m_announcesOutcomes && range.role == Role::Receiver && range.state != state::accepted()) {
        writeDisposition(range, false);
    }
    writeDisposition(range, true);
}

void Outbox::writeDisposition(const Settlements& range, bool settled)
{
    frame(range.channel, descriptor::Disposition, [&](Writer& writer) {
        writer.boolean(range.role == Role::Receiver).uint32(range.first).uint32(range.last);
        writer.boolean(settled).encoded(range.state).boolean(false);
    });
}

void Outbox::heartbeat()
{
    if (m_peer.stream->bytesToWrite() == 0) {
        beforeFrame();
        writeEmptyFrame(m_frames);
    }
}

void Outbox::protocolHeader(QByteArrayView header)
{
    m_frames.raw(header);
    scheduleFlush();
}

void Outbox::startHolding()
{
    flush();
    m_holding = true;
}

void Outbox::noteInput(qint64 bytes)
{
    m_newInput += bytes;
    m_outstandingInput += bytes;
    scheduleFlush();
}

void Outbox::noteWaiting(qint64 bytes)
{
    const bool wasCrowded = isCrowded();
    m_waitingBytes += bytes;
    if (isCrowded() != wasCrowded) {
        emit crowdingChanged();
    }
}

void Outbox::finish()
{
    m_finishing = true;
    scheduleFlush();
}

void Outbox::cutOff()
{
    m_finishing = true;
    flush();
}

void Outbox::beforeFrame()
{
    writeSettlements();
    scheduleFlush();
}

void Outbox::scheduleFlush()
{
    if (!std::exchange(m_flushScheduled, true)) {
        QMetaObject::invokeMethod(this, &Outbox::flush, Qt::QueuedConnection);
    }
}

void Outbox::flush()
{
    writeSettlements();
    m_flushScheduled = false;
    const QByteArray frames = m_frames.take();
    m_heldBytes += frames.size();
    const auto release = [this, frames, input = std::exchange(m_newInput, 0),
                          last = m_finishing](const Result<>& durable) {
        m_heldBytes -= frames.size();
        m_outstandingInput -= input;
        if (m_hungUp) {
            return;
        }
        if (!durable.ok()) {
            abandon(durable.error());
            return;
        }
        if (!frames.isEmpty() && m_peer.stream->isWritable()) {
            m_peer.stream->write(frames);
        }
        if (last) {
            hangUp();
        } else {
            emit madeRoom();
        }
    };
    if (m_holding) {
        m_engine.whenDurable({this, release});
    } else {
        release(Done{});
    }
}

void Outbox::abandon(const Error& error)
{
    m_frames.truncate(0);
    m_settlements.reset();
    emit storageFailed(error);
    m_peer.stream->write(m_frames.take());
    hangUp();
}

void Outbox::hangUp()
{
    m_hungUp = true;
    m_peer.hangUp();
}

} // namespace busbar::amqp
