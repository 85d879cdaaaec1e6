#pragma once

#include <QLineEdit>
#include <QStringListModel>

namespace busbar::ui {

/// Offers suggestions while the user types, and all of them on Down or from the arrow that an empty field shows.
class SuggestingLine : public QLineEdit {
    Q_OBJECT

public:
    explicit SuggestingLine(std::function<QStringList()> suggestions);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    void suggestAll();
    void showArrow();

    std::function<QStringList()> m_suggestions;
    QStringListModel m_model;
    QAction* m_arrow;
};

} // namespace busbar::ui
