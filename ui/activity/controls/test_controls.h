#pragma once

#include "client/diagnostics.h"
#include "ui/entities/catalog.h"

namespace busbar::ui {

class Banner;

/// The broker's clock and faults as last heard, whoever changed them, and the ways to change them and to reset.
/// It reports on the banner, whose parent gets its dialogs.
class TestControls : public QObject {
    Q_OBJECT

public:
    TestControls(client::Namespace& broker, const Catalog& catalog, Banner& banner);

    const ClockState& clock() const { return m_clock; }
    const std::vector<Fault>& faults() const { return m_faults; }

    void chooseAdvance();
    void setPaused(bool paused);
    void chooseFault(const Address& entity);
    void removeFault(qint64 id);
    void clearFaults();
    void confirmReset();

signals:
    void changed();
    void faultAdded();

private:
    template <typename T>
    Reply<T> reportFailure();

    client::Namespace& m_broker;
    client::Diagnostics& m_diagnostics;
    const Catalog& m_catalog;
    Banner& m_banner;
    ClockState m_clock;
    std::vector<Fault> m_faults;
};

} // namespace busbar::ui
