#pragma once

#include "rules/verdict.h"
#include "ui/theme/theme.h"

#include <QListWidget>

namespace busbar::ui {

/// How a verdict, a test's result or the like is shown. The word says what the colour says.
struct Mark {
    QString iconName;
    State state = State::Muted;
    QString word;

    QIcon icon() const;
    bool operator==(const Mark&) const = default;
};

Mark markOf(rules::Verdict verdict);

struct Note {
    enum class Style : quint8 { Plain, Code, Heading };

    Mark mark;
    QString title;
    QString detail;
    Style style = Style::Plain;
    int depth = 0;

    bool operator==(const Note&) const = default;
};

/// Marked lines of plain text, each with a smaller explanation below it. Long text wraps.
class NoteList : public QListWidget {
    Q_OBJECT

public:
    explicit NoteList(QWidget* parent = nullptr);

    /// Keeps the selection and the scroll position.
    void setNotes(std::vector<Note> notes);
    const std::vector<Note>& notes() const { return m_notes; }

    void setPlaceholderText(const QString& text);

signals:
    void chosen(int row); ///< By a click or by Enter.

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::vector<Note> m_notes;
    QString m_placeholder;
};

} // namespace busbar::ui
