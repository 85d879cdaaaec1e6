#pragma once

#include "model/json.h"

namespace busbar {

/// The broker's clock at one moment.
struct ClockState {
    Time now{};
    Duration offset{}; ///< From the wall clock. It shrinks during a pause, and may be negative.
    bool paused = false;
};
BUSBAR_DECLARE_JSON(ClockState); ///< A negative offset is `-PT5S`.

} // namespace busbar
