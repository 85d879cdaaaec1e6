#include "ui/activity/controls/test_controls.h"

#include "ui/activity/controls/advance_dialog.h"
#include "ui/activity/controls/fault_dialog.h"
#include "ui/entities/entity_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

namespace busbar::ui {

TestControls::TestControls(client::Namespace& broker, const Catalog& catalog, Banner& banner)
    : QObject(&banner), m_broker(broker), m_diagnostics(*broker.diagnostics()), m_catalog(catalog), m_banner(banner)
{
    connect(&m_diagnostics, &client::Diagnostics::clockChanged, this, [this](const ClockState& clock) {
        m_clock = clock;
        emit changed();
    });
    connect(&m_diagnostics, &client::Diagnostics::faultsChanged, this, [this](const std::vector<Fault>& faults) {
        m_faults = faults;
        emit changed();
    });
}

template <typename T>
Reply<T> TestControls::reportFailure()
{
    return {this, [this](const Result<T>& result) {
                if (!result.ok()) {
                    m_banner.showError(result.error());
                    emit changed(); // A button that was pressed in vain comes up again.
                }
            }};
}

void TestControls::chooseAdvance()
{
    auto* dialog = new AdvanceDialog(m_broker, m_banner.parentWidget());
    connect(dialog, &AdvanceDialog::advanced, this, [this](Duration amount) {
        m_banner.showMessage(State::Success, tr("Advanced the clock by %1.").arg(formatDuration(amount)));
    });
    dialog->open();
}

void TestControls::setPaused(bool paused)
{
    m_diagnostics.setClockPaused(paused, reportFailure<ClockState>());
}

void TestControls::chooseFault(const Address& entity)
{
    auto* dialog = new FaultDialog(m_diagnostics, m_catalog, entity, m_banner.parentWidget());
    connect(dialog, &QDialog::accepted, this, &TestControls::faultAdded);
    dialog->open();
}

void TestControls::removeFault(qint64 id)
{
    m_diagnostics.removeFault(id, reportFailure<Done>());
}

void TestControls::clearFaults()
{
    m_diagnostics.clearFaults(reportFailure<Done>());
}

void TestControls::confirmReset()
{
    qint64 messages = 0;
    qint64 deadLetters = 0;
    for (const EntityInfo* entity : m_catalog.entities()) {
        messages += waitingMessages(entity->counts);
        deadLetters += allDeadLetters(entity->counts);
    }
    const auto finish = [this](const Result<qint64>& result) {
        if (result.ok()) {
            m_banner.showMessage(State::Success,
                                 tr("Deleted %1. Every entity is empty.").arg(countOf(result.value(), "message")));
        } else {
            m_banner.showError(result.error());
        }
    };
    confirm(m_banner.parentWidget(), tr("Empty every queue, topic and subscription?"),
            tr("This deletes %1 and %2, with all locks, schedules, session state and duplicate history, and cannot be "
               "undone. Entities and rules stay.")
                .arg(countOf(messages, "message"), countOf(deadLetters, "dead letter")),
            tr("Reset"), [this, finish] { m_diagnostics.reset({this, finish}); });
}

} // namespace busbar::ui
