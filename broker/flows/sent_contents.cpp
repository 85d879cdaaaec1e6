#include "flows/sent_contents.h"

#include "engine/documents.h"

namespace busbar::flows {
namespace {

constexpr auto sentCollection = "flow-sent";
constexpr Duration duplicateWindow = std::chrono::days(5);
constexpr std::size_t mostFingerprints = 100'000;

} // namespace

SentContents::SentContents(engine::Engine& engine) : m_engine(engine)
{
    for (const auto& [fingerprint, milliseconds] : engine.documents().takeLoaded(sentCollection)) {
        m_fingerprints.insert(fingerprint);
        m_byAge.emplace(Duration(milliseconds.toLongLong()), fingerprint);
    }
}

bool SentContents::contains(const QString& fingerprint)
{
    forgetUpTo(m_engine.clock().now() - duplicateWindow);
    return m_fingerprints.contains(fingerprint);
}

void SentContents::add(const QString& fingerprint)
{
    if (!contains(fingerprint)) {
        const Time now = m_engine.clock().now();
        m_fingerprints.insert(fingerprint);
        m_byAge.emplace(now, fingerprint);
        m_engine.documents().put(sentCollection, fingerprint, QByteArray::number(now.time_since_epoch().count()));
    }
}

void SentContents::clear()
{
    forgetUpTo(Time::max());
}

void SentContents::forgetUpTo(Time time)
{
    while (!m_byAge.empty() && (m_byAge.begin()->first <= time || m_byAge.size() > mostFingerprints)) {
        const QString fingerprint = m_byAge.extract(m_byAge.begin()).mapped();
        m_fingerprints.remove(fingerprint);
        m_engine.documents().remove(sentCollection, fingerprint);
    }
}

} // namespace busbar::flows
