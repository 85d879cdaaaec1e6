#pragma once

#include <QTabBar>

namespace busbar::ui {

/// As tall as a page's header, so that its labels line up with the title and its mark lies on the line below.
class HeaderTabBar : public QTabBar {
public:
    HeaderTabBar()
    {
        setDrawBase(false);
        setExpanding(false);
        setUsesScrollButtons(false);
    }

protected:
    QSize tabSizeHint(int index) const override
    {
        return {QTabBar::tabSizeHint(index).width(), fontMetrics().height() + 24};
    }
};

} // namespace busbar::ui
