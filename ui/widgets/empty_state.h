#pragma once

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace busbar::ui {

/// Stands in for content that is not there: an icon, a title, a sentence, and the next steps as buttons.
class EmptyState : public QWidget {
    Q_OBJECT

public:
    explicit EmptyState(QString iconName, QWidget* parent = nullptr);

    void setIcon(const QString& iconName);
    void setText(const QString& title, const QString& sentence);
    QPushButton* addButton(const QString& label);
    void addControl(QWidget* control); ///< In the row of buttons.

private:
    QString m_iconName;
    QLabel* m_picture;
    QLabel* m_title;
    QLabel* m_sentence;
    QHBoxLayout* m_buttons;
};

} // namespace busbar::ui
