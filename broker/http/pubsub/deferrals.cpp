#include "http/pubsub/deferrals.h"

#include "engine/documents.h"

namespace busbar::http::pubsub {
namespace {

constexpr const char* deferralCollection = "pubsub.deferrals";

QString deferralKey(const Address& source, qint64 sequenceNumber)
{
    return QString::number(sequenceNumber) + ':' + source.key();
}

} // namespace

Deferrals::Deferrals(engine::Engine& engine) : m_engine(engine), m_alarm(engine.clock(), [this] { handleOverdue(); })
{
    m_nextSlice.setSingleShot(true);
    m_nextSlice.callOnTimeout([this] { handleOverdue(); });
    for (const auto& [key, document] : engine.documents().takeLoaded(deferralCollection)) {
        const Time time{Duration(document.toLongLong())};
        m_times.insert(key, time);
        m_oldestFirst.emplace(time, key);
    }
}

void Deferrals::recoverAfter(std::optional<Duration> time)
{
    m_recoverAfter = time;
    setAlarm();
}

void Deferrals::add(const Address& source, qint64 sequenceNumber)
{
    const QString key = deferralKey(source, sequenceNumber);
    const Time now = m_engine.clock().now();
    forget(key);
    m_times.insert(key, now);
    m_oldestFirst.emplace(now, key);
    m_engine.documents().put(deferralCollection, key, QByteArray::number(now.time_since_epoch().count()));
    m_alarm.setNoLaterThan(now + patience());
}

void Deferrals::remove(const Address& source, qint64 sequenceNumber)
{
    forget(deferralKey(source, sequenceNumber));
}

void Deferrals::forget(const QString& key)
{
    if (m_times.contains(key)) {
        m_oldestFirst.erase({m_times.take(key), key});
        m_engine.documents().remove(deferralCollection, key);
    }
}

/// Without recovery, a note is kept until its message has outlived V2's time to live.
Duration Deferrals::patience() const
{
    return m_recoverAfter.value_or(std::chrono::days(30));
}

void Deferrals::setAlarm()
{
    if (!m_oldestFirst.empty()) {
        m_alarm.set(m_oldestFirst.begin()->first + patience());
    }
}

void Deferrals::handleOverdue()
{
    const Time cutOff = m_engine.clock().now() - patience();
    for (int left = 1000; !m_oldestFirst.empty() && m_oldestFirst.begin()->first <= cutOff; --left) {
        if (left == 0) {
            m_nextSlice.start(0);
            return;
        }
        const QString key = m_oldestFirst.begin()->second;
        forget(key);
        try {
            if (m_recoverAfter) {
                m_engine.settleDeferred(Address::parse(key.section(':', 1)), key.section(':', 0, 0).toLongLong(),
                                        {engine::Settlement::Outcome::Abandon});
            }
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): another client has taken or deleted it.
        }
    }
    setAlarm();
}

} // namespace busbar::http::pubsub
