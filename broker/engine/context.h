#pragma once

#include "engine/claims.h"
#include "engine/clock.h"
#include "engine/documents.h"
#include "engine/storage.h"
#include "engine/task.h"
#include "engine/trace.h"

#include <QRandomGenerator>

#include <random>

namespace busbar::engine {

/// What every part of the engine shares.
struct Context {
    Storage& storage;
    Clock& clock;
    Claims claims;
    TaskQueue tasks;
    Trace trace{clock};
    Documents documents{storage};

    /// Unique rather than secret, and much cheaper than QUuid::createUuid().
    QUuid newUuid()
    {
        const std::array<quint64, 2> bits{random(), random()};
        QUuid uuid = QUuid::fromRfc4122({reinterpret_cast<const char*>(bits.data()), sizeof bits});
        uuid.data3 = (uuid.data3 & 0x0fffU) | 0x4000U;
        uuid.data4[0] = (uuid.data4[0] & 0x3fU) | 0x80U;
        return uuid;
    }

    std::mt19937_64 random{QRandomGenerator::system()->generate64()};
};

} // namespace busbar::engine
