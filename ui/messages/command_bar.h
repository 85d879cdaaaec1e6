#pragma once

#include <QWidget>

class QLabel;
class QMenu;
class QToolButton;

namespace busbar::ui {

/// A summary, and actions as flat buttons. Where they do not fit, the last ones lose their text.
class CommandBar : public QWidget {
    Q_OBJECT

public:
    explicit CommandBar(QWidget* parent = nullptr);

    void setSummary(const QString& text);
    void addButton(QAction* action); ///< It takes the action's object name, and hides with it.
    QMenu* addMoreMenu();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fit();

    QLabel* m_summary;
    std::vector<QToolButton*> m_buttons;
};

} // namespace busbar::ui
