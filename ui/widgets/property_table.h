#pragma once

#include "model/value.h"

#include <QTableView>

namespace busbar::rules {
class Vocabulary;
}

namespace busbar::ui {

class PropertyModel;

/// Typed properties as rows of name, type and value. Typing in the last row adds one; Delete removes one; Tab moves
/// from name to type to value. A value that does not fit its type is marked in place.
class PropertyTable : public QTableView {
    Q_OBJECT

public:
    enum class Mode { Edit, ReadOnly };

    explicit PropertyTable(Mode mode = Mode::Edit, QWidget* parent = nullptr);

    void setProperties(const Properties& properties);
    Properties properties() const; ///< Throws Error, naming the first wrong row.

    /// Until the user chooses a new row's type, it is that property's in the traffic, or else what the value looks
    /// like. `vocabulary` must outlive the table.
    void guessTypes(const rules::Vocabulary& vocabulary);

signals:
    void edited(); ///< On every keystroke; not for setProperties().

protected:
    void keyPressEvent(QKeyEvent* event) override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;

private:
    PropertyModel* m_model;
};

} // namespace busbar::ui
