#include "ui/widgets/eliding_label.h"

#include "ui/widgets/helpers.h"

#include <QHelpEvent>
#include <QStylePainter>
#include <QToolTip>

namespace busbar::ui {

ElidingLabel::ElidingLabel(const QString& text)
{
    setTextFormat(Qt::PlainText);
    setText(text);
}

/// QLabel would ask for the size that its text has at its minimum width: a line for each word.
QSize ElidingLabel::sizeHint() const
{
    if (!wordWrap() || minimumWidth() != 1) {
        return QLabel::sizeHint();
    }
    const int width = fontMetrics().averageCharWidth() * 70;
    return {std::min(width, fontMetrics().horizontalAdvance(text().left(200)) + 1), heightForWidth(width)};
}

bool ElidingLabel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && isSqueezed()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
        return true;
    }
    return QLabel::event(event);
}

void ElidingLabel::paintEvent(QPaintEvent* event)
{
    if (wordWrap() || !isSqueezed()) {
        QLabel::paintEvent(event);
        return;
    }
    const QString line = fontMetrics().elidedText(text().simplified(), Qt::ElideRight, contentsRect().width());
    QStylePainter(this).drawItemText(contentsRect(), static_cast<int>(alignment()), palette(), isEnabled(), line,
                                     foregroundRole());
}

} // namespace busbar::ui
