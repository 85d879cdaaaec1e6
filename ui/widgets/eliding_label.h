#pragma once

#include <QLabel>

namespace busbar::ui {

/// A label of plain text. Given less width than a line needs, it ends in `…`, and its tooltip has the whole text.
class ElidingLabel : public QLabel {
public:
    explicit ElidingLabel(const QString& text);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    bool isSqueezed() const { return width() < minimumSizeHint().width(); }
};

} // namespace busbar::ui
