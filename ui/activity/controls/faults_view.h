#pragma once

#include "ui/activity/live_view.h"

namespace busbar::ui {

class TestControls;

/// The injected faults, with how often each has struck.
class FaultsView : public LiveView {
    Q_OBJECT

public:
    FaultsView(TestControls& controls, QAction* inject, QWidget* parent = nullptr);
};

} // namespace busbar::ui
