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
