#pragma once

#include <QComboBox>
#include <QWheelEvent>

namespace busbar::ui {

/// Lets a form scroll past it, where a plain combo box would change its value.
class WheelProofComboBox : public QComboBox {
public:
    WheelProofComboBox() { setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace busbar::ui
