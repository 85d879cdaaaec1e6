#pragma once

#include "model/json.h"

#include <functional>

namespace busbar::topology {

using Warn = std::function<void(const QString&)>;

/// One item of a subscription's `Rules` in the emulator's Config.json. Whatever it does not understand is an Error,
/// because a rule that is half read delivers the wrong messages.
Rule readEmulatorRule(const Json& json, const Warn& warn);

} // namespace busbar::topology
