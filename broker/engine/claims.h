#pragma once

#include "engine/storage.h"

#include <QHash>

namespace busbar::engine {

/// How many stored messages stand for each blob.
class Claims {
public:
    explicit Claims(std::function<void(const QString& blobPath)> released) : m_released(std::move(released)) {}

    bool contains(const QString& blobPath) const { return m_counts.contains(blobPath); }

    void add(const Entry& entry)
    {
        if (entry.details && !entry.details->claim.isEmpty()) {
            ++m_counts[entry.details->claim];
        }
    }

    void remove(const Entry& entry)
    {
        if (entry.details && !entry.details->claim.isEmpty() && --m_counts[entry.details->claim] == 0) {
            m_counts.remove(entry.details->claim);
            m_released(entry.details->claim);
        }
    }

private:
    std::function<void(const QString&)> m_released;
    QHash<QString, qint64> m_counts;
};

} // namespace busbar::engine
