#pragma once

#include "ui/messages/table/picks.h"

#include <QTableView>

namespace busbar::ui {

class MessageModel;

/// The view of a MessageModel. While rows shift, it keeps the same messages in view, current and picked. Qt's own
/// selection only paints the picks.
class MessageTable : public QTableView {
    Q_OBJECT

public:
    explicit MessageTable(MessageModel& model, QWidget* parent = nullptr);

    qint64 pickedCount() const;
    bool isAllPicked() const { return m_picks.isAll(); }
    MessageSelection picked() const; ///< Within the model's own selection.

    /// The message that the user last went to. Null if it has gone, or has left memory.
    const BrowsedMessage* current() const;
    bool isCurrentGone() const;

    /// Picks the message that has taken the current one's place, or the first.
    void pickNext();

    void selectAll() override;

signals:
    void picksChanged(); ///< Also when the rows have been read again.

protected:
    QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index, const QEvent* event) const override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// A pick that waits for its row to be read.
    struct Gesture {
        int row = 0;
        Qt::KeyboardModifiers modifiers;
    };

    void pick(int row, Qt::KeyboardModifiers modifiers = {});
    void noteTop();
    void followRows();
    void paintPicks();
    void goTo(qint64 sequenceNumber);
    void reportRowsInView();
    void copyRows() const;

    MessageModel& m_model;
    Picks m_picks;
    std::optional<qint64> m_current;
    std::optional<Gesture> m_pending;
    int m_topRow = 0; ///< Before the rows were read again.
    std::optional<qint64> m_topNumber;
};

} // namespace busbar::ui
