#include "ui/widgets/search_field.h"

#include "ui/theme/icons.h"

#include <QKeyEvent>

namespace busbar::ui {

SearchField::SearchField(QWidget* parent) : QLineEdit(parent)
{
    setClearButtonEnabled(true);
    addAction(icon("search", State::Muted), LeadingPosition);
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(250));
    connect(this, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
    connect(&m_pause, &QTimer::timeout, this, &SearchField::searchRequested);
}

void SearchField::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const bool clears = key == Qt::Key_Escape && !text().isEmpty();
    if (clears) {
        clear();
    }
    if (clears || key == Qt::Key_Return || key == Qt::Key_Enter) {
        m_pause.stop();
        emit searchRequested();
    } else if (key == Qt::Key_Down) {
        emit resultsRequested();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace busbar::ui
