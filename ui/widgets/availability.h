#pragma once

#include "ui/widgets/helpers.h"

namespace busbar::ui {

/// Enables an action or a widget if it `applies` and there is no reason against it. A reason stands in for its tooltip.
template <typename Control>
void allow(Control* control, bool applies, const QString& whyNot)
{
    constexpr const char* usualTip = "usualToolTip";
    if (!control->property(usualTip).isValid()) {
        control->setProperty(usualTip, control->toolTip());
    }
    control->setEnabled(applies && whyNot.isEmpty());
    control->setToolTip(whyNot.isEmpty() ? control->property(usualTip).toString() : plainToolTip(whyNot));
}

} // namespace busbar::ui
