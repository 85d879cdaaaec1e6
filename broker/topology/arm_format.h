#pragma once

#include "model/json.h"
#include "topology/files.h"

/// Azure Resource Manager templates, written by hand or compiled from Bicep. The language itself is in arm/.
namespace busbar::topology {

bool isArmFormat(const Json& document);
bool isArmParameters(const Json& document);

/// What the file leaves open is assumed, with a warning, unless a rule depends on it: that is an Error naming the rule.
Import readArmFormat(const Json& document, const ReadOptions& options);

} // namespace busbar::topology
