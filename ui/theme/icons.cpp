#include "ui/theme/icons.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>

namespace busbar::ui {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, std::optional<State> state) : m_name(std::move(name)), m_state(state) {}

    QIconEngine* clone() const override { return new TintedIcon(m_name, m_state); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override
    {
        const QColor color = colorFor(mode);
        const QString key = QString("%1 %2 %3x%4").arg(m_name, color.name()).arg(size.width()).arg(size.height());
        QPixmap pixmap;
        if (!size.isEmpty() && !QPixmapCache::find(key, &pixmap)) {
            pixmap = render(size, color);
            QPixmapCache::insert(key, pixmap);
        }
        return pixmap;
    }

private:
    QColor colorFor(QIcon::Mode mode) const
    {
        const QPalette palette = QApplication::palette();
        if (mode == QIcon::Disabled) {
            return palette.color(QPalette::Disabled, QPalette::Text);
        }
        if (mode == QIcon::Selected) {
            return palette.highlightedText().color();
        }
        return m_state ? stateColor(*m_state) : blend(palette.base().color(), palette.text().color(), 0.8F);
    }

    QPixmap render(const QSize& size, const QColor& color) const
    {
        const QImage shape =
            QImage(":/icons/" + m_name + ".png").scaled(size, Qt::KeepAspectRatio, Qt::SmoothTransformation);
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.drawImage((size.width() - shape.width()) / 2, (size.height() - shape.height()) / 2, shape);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(pixmap.rect(), color);
        painter.end();
        return pixmap;
    }

    QString m_name;
    std::optional<State> m_state;
};

} // namespace

QIcon icon(const QString& name, std::optional<State> state)
{
    return QIcon(new TintedIcon(name, state));
}

QIcon stateIcon(State state)
{
    constexpr std::array names{"circle-help", "info", "circle-check", "triangle-alert", "circle-x"};
    return icon(names.at(static_cast<size_t>(state)), state);
}

QIcon applicationIcon()
{
    return QIcon(":/busbar.png");
}

QIcon kindIcon(EntityKind kind)
{
    if (kind == EntityKind::Queue) {
        return icon("inbox");
    }
    return icon(kind == EntityKind::Topic ? "split" : "funnel");
}

} // namespace busbar::ui
