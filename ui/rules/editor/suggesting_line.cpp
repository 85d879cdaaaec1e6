#include "ui/rules/editor/suggesting_line.h"

#include "ui/theme/icons.h"

#include <QAbstractItemView>
#include <QAction>
#include <QCompleter>
#include <QKeyEvent>

namespace busbar::ui {

SuggestingLine::SuggestingLine(std::function<QStringList()> suggestions)
    : m_suggestions(std::move(suggestions)), m_arrow(addAction(icon("chevron-down", State::Muted), TrailingPosition))
{
    setMinimumWidth(fontMetrics().averageCharWidth() * 8);
    setCompleter(new QCompleter(&m_model, this));
    completer()->setCaseSensitivity(Qt::CaseInsensitive);
    completer()->setFilterMode(Qt::MatchContains);
    m_arrow->setObjectName("suggest");
    m_arrow->setText(tr("Suggestions (Down)"));
    m_arrow->setVisible(false);

    connect(m_arrow, &QAction::triggered, this, &SuggestingLine::suggestAll);
    connect(this, &QLineEdit::textChanged, this, &SuggestingLine::showArrow);
    connect(this, &QLineEdit::textEdited, this, [this] {
        const QStringList offered = m_suggestions();
        m_model.setStringList(offered.contains(text()) ? QStringList() : offered);
    });
}

void SuggestingLine::keyPressEvent(QKeyEvent* event)
{
    const bool suggesting = completer()->popup()->isVisible();
    if (suggesting && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        event->ignore(); // It takes the suggestion, and must not also add a row.
    } else if (!suggesting && event->key() == Qt::Key_Down) {
        suggestAll();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void SuggestingLine::focusInEvent(QFocusEvent* event)
{
    QLineEdit::focusInEvent(event);
    showArrow();
}

void SuggestingLine::suggestAll()
{
    setFocus();
    m_model.setStringList(m_suggestions());
    completer()->setCompletionPrefix({});
    completer()->complete();
}

void SuggestingLine::showArrow()
{
    m_arrow->setVisible(hasFocus() && text().isEmpty() && !m_suggestions().isEmpty());
}

} // namespace busbar::ui
