#include "ui/widgets/note_list.h"

#include "ui/theme/icons.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTextLayout>

#include <cmath>

namespace busbar::ui {
namespace {

/// Wraps `text` from `top` down, breaking inside a word only if it must. Draws it if there is a painter.
/// Answers where it ends.
int flowText(QPainter* painter, const QString& text, const QFont& font, int left, int top, int width)
{
    if (text.isEmpty()) {
        return top;
    }
    QTextLayout layout(text, font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.beginLayout();
    qreal height = 0;
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(std::max(width, 40));
        line.setPosition({0, height});
        height += line.height();
    }
    layout.endLayout();
    if (painter) {
        layout.draw(painter, QPointF(left, top));
    }
    return top + static_cast<int>(std::ceil(height));
}

class NoteDelegate : public QStyledItemDelegate {
public:
    explicit NoteDelegate(NoteList* list) : QStyledItemDelegate(list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const override
    {
        const int width = m_list->viewport()->width();
        return {width, flow(nullptr, m_list->notes().at(index.row()), {0, 0, width, 0})};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (option.state.testFlag(QStyle::State_Selected)) {
            const float strength = m_list->hasFocus() ? 0.2F : 0.08F;
            painter->fillRect(option.rect,
                              blend(option.palette.base().color(), option.palette.highlight().color(), strength));
        }
        painter->save();
        flow(painter, m_list->notes().at(index.row()), option.rect);
        painter->restore();
    }

private:
    /// Measures, and draws if there is a painter. Answers the height.
    int flow(QPainter* painter, const Note& note, const QRect& rect) const
    {
        constexpr int padding = 4;
        const bool isHeading = note.style == Note::Style::Heading;
        const QFontMetrics metrics = m_list->fontMetrics();
        const int edge = rect.left() + 10 + 14 * std::min(note.depth, 6);
        const int left = edge + (isHeading && note.mark.iconName.isEmpty() ? 0 : 22);
        const int top = rect.top() + (isHeading ? 2 * padding : padding);
        const int width = rect.right() - 8 - left;
        const int wordWidth = note.mark.word.isEmpty() ? 0 : metrics.horizontalAdvance(note.mark.word) + 8;
        QFont font = note.style == Note::Style::Code ? m_fixedFont : m_list->font();
        font.setWeight(isHeading ? QFont::DemiBold : QFont::Normal);

        if (painter) {
            note.mark.icon().paint(painter, edge, top + (metrics.height() - 16) / 2, 16, 16);
            painter->setPen(stateColor(note.mark.state));
            painter->drawText(left, top, width, metrics.height(), Qt::AlignRight, note.mark.word);
            painter->setPen(m_list->palette().text().color());
        }
        const int middle = flowText(painter, note.title, font, left, top, width - wordWidth);
        if (painter) {
            painter->setPen(stateColor(note.mark.state == State::Error ? State::Error : State::Muted));
        }
        return flowText(painter, note.detail, m_list->font(), left, middle + 1, width) + padding - rect.top();
    }

    NoteList* m_list;
    QFont m_fixedFont = fixedFont();
};

} // namespace

QIcon Mark::icon() const
{
    return iconName.isEmpty() ? QIcon() : ui::icon(iconName, state);
}

Mark markOf(rules::Verdict verdict)
{
    const QString word = rules::verdictName(verdict);
    switch (verdict) {
    case rules::Verdict::True:
        return {"circle-check", State::Success, word};
    case rules::Verdict::False:
        return {"circle-minus", State::Muted, word};
    case rules::Verdict::Unknown:
        return {"circle-help", State::Warning, word};
    case rules::Verdict::Error:
        return {"circle-alert", State::Error, word};
    case rules::Verdict::Skipped:
        break;
    }
    return {"circle-dashed", State::Muted, word};
}

NoteList::NoteList(QWidget* parent) : QListWidget(parent)
{
    setItemDelegate(new NoteDelegate(this));
    setFrameShape(NoFrame);
    setResizeMode(Adjust);
    setWordWrap(true); // Makes the view measure its rows again when its width changes.
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QListWidget::clicked, this, [this](const QModelIndex& index) { emit chosen(index.row()); });
}

void NoteList::setNotes(std::vector<Note> notes)
{
    if (notes == m_notes) {
        return;
    }
    while (count() > std::ssize(notes)) {
        delete takeItem(count() - 1);
    }
    m_notes = std::move(notes);
    for (int row = 0; const Note& note : m_notes) {
        QListWidgetItem* line = row < count() ? item(row) : new QListWidgetItem(this);
        line->setText(QStringList{note.title, note.mark.word, note.detail}.join('\n')); // For screen readers.
        ++row;
    }
    scheduleDelayedItemsLayout();
}

void NoteList::setPlaceholderText(const QString& text)
{
    m_placeholder = text;
    viewport()->update();
}

void NoteList::paintEvent(QPaintEvent* event)
{
    QListWidget::paintEvent(event);
    if (m_notes.empty()) {
        QPainter painter(viewport());
        painter.setPen(stateColor(ui::State::Muted));
        painter.drawText(viewport()->rect().adjusted(16, 8, -16, -8), Qt::AlignCenter | Qt::TextWordWrap,
                         m_placeholder);
    }
}

void NoteList::keyPressEvent(QKeyEvent* event)
{
    if (currentRow() >= 0 && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        emit chosen(currentRow());
    } else {
        QListWidget::keyPressEvent(event);
    }
}

} // namespace busbar::ui
