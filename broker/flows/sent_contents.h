#pragma once

#include "engine/engine.h"

#include <QSet>

namespace busbar::flows {

/// Remembers for five days, and across restarts, what the outbound adapters have sent. Beyond 100,000 fingerprints it
/// forgets the oldest.
class SentContents {
public:
    explicit SentContents(engine::Engine& engine);

    bool contains(const QString& fingerprint);
    void add(const QString& fingerprint);
    void clear();

private:
    void forgetUpTo(Time time);

    engine::Engine& m_engine;
    QSet<QString> m_fingerprints;
    std::multimap<Time, QString> m_byAge;
};

} // namespace busbar::flows
