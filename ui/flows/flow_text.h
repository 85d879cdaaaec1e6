#pragma once

#include "model/flow_run.h"
#include "ui/theme/theme.h"

#include <QIcon>

/// How the window words and marks flows and runs.
namespace busbar::ui {

struct FlowMark {
    QString text;
    State state;
};

FlowMark markOf(const FlowInfo& flow); ///< `Enabled`, `Disabled`, `Stalled`
FlowMark markOf(RunStatus status);

/// Leads with what became of the message, if a step failed: `Dead-lettered` says more than `Succeeded`.
FlowMark markOf(const FlowRun& run);

QIcon stepIcon(StepKind kind);
QString hostsSentence(const Flow& flow);

/// To append to a question about deleting its history. Empty if no message would be lost.
QString keptMessagesWarning(const FlowInfo& flow);

/// Empty until both are known.
QString timeTaken(const std::optional<Time>& start, const std::optional<Time>& end);

} // namespace busbar::ui
