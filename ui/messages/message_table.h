#pragma once

#include <QTableView>

namespace busbar::ui {

class MessageModel;

/// The view of a MessageModel. It tells the model which rows are in view, and hides the columns with nothing to say.
class MessageTable : public QTableView {
    Q_OBJECT

public:
    explicit MessageTable(MessageModel& model, QWidget* parent = nullptr);

    std::vector<qint64> selectedSequenceNumbers() const;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    QModelIndex moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers) override;
    void rowsAboutToBeRemoved(const QModelIndex& parent, int first, int last) override;

private:
    void reportRowsInView();
    void chooseColumns();

    MessageModel& m_model;
};

} // namespace busbar::ui
