#pragma once

#include <QLineEdit>
#include <QTimer>

namespace busbar::ui {

/// A field that searches by itself when typing pauses. Enter searches at once, and Escape clears it.
class SearchField : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchField(QWidget* parent = nullptr);

signals:
    void searchRequested();  ///< Not for setText().
    void resultsRequested(); ///< Down was pressed.

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QTimer m_pause;
};

} // namespace busbar::ui
