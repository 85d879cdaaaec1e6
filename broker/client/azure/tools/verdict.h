#pragma once

#include "client/azure/messaging.h"
#include "client/azure/tools/destination.h"
#include "model/message_actions.h"
#include "rules/message_edit.h"

namespace busbar::client::azure {

/// What an action would do with one message.
struct Verdict {
    ActionPreview preview; ///< With bodies.
    ShownState state = ShownState::Active;
    std::optional<Lock> lock;

    bool keeps() const { return !preview.problem.isEmpty(); }
};

/// Decides alike for a preview and for the real thing.
class Judge {
public:
    Judge(Address source, const MessageAction& action); ///< Throws Error for an invalid SQL action.

    /// Before the first verdict, for an action that sends.
    void setDestination(Destination destination) { m_destination = std::move(destination); }

    Verdict judge(const ReceivedMessage& received, std::optional<Lock> lock = {}) const;

private:
    void foresee(const ReceivedMessage& received, ActionPreview& preview) const;

    Address m_source;
    ActionKind m_kind;
    rules::MessageEdit m_edit;
    std::optional<Destination> m_destination;
};

/// Gathers an action's report.
class Tally {
public:
    /// A message that has been dealt with, or kept.
    void count(const Verdict& verdict);
    void addPreview(ActionPreview preview);

    ActionReport& report() { return m_report; }
    const ActionReport& report() const { return m_report; }

private:
    ActionReport m_report;
    std::map<QString, std::size_t> m_arrivalPlaces;
};

} // namespace busbar::client::azure
