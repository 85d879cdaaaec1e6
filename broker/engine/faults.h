#pragma once

#include "model/test_controls.h"

#include <QObject>

namespace busbar::engine {

class Catalog;

/// What is left for the edge to do.
struct Disturbance {
    Duration delay{};             ///< Hold the answer, or the wait for messages, so long: see Clock::after().
    bool dropsConnection = false; ///< Do not make the call.
};

/// Injected faults.
class Faults : public QObject {
    Q_OBJECT

public:
    explicit Faults(Catalog& catalog) : m_catalog(catalog) {}

    const std::vector<Fault>& all() const { return m_faults; } ///< Spent ones too, until they are removed.
    Fault add(Fault fault);                                    ///< Throws Error.
    void remove(qint64 id);                                    ///< Throws Error.
    void clear();

    /// An edge calls this before it makes a client's call. Throws the Error that the client is to get.
    Disturbance meet(const Address& entity, FaultCall call, const std::optional<QUuid>& lockToken = {});

signals:
    void changed(); ///< Also at each strike.

private:
    bool strikes(Fault& fault, const Address& entity, FaultCall call);

    Catalog& m_catalog;
    std::vector<Fault> m_faults;
    std::map<qint64, qint64> m_callsMet; ///< By fault.
    qint64 m_lastId = 0;
};

} // namespace busbar::engine
