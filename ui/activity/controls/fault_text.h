#pragma once

#include "model/test_controls.h"

/// How the window words a fault.
namespace busbar::ui {

QString faultName(FaultKind kind);
QString faultEffect(FaultKind kind); ///< A sentence.
QString callName(FaultCall call);

} // namespace busbar::ui
