#pragma once

#include <QDialog>

class QPushButton;
class QVBoxLayout;

namespace busbar::ui {

/// The frame of a small dialog: content above Cancel and one named button. Show it with open(); it deletes
/// itself when it closes.
class FormDialog : public QDialog {
    Q_OBJECT

public:
    FormDialog(const QString& title, const QString& acceptLabel, QWidget* parent);

    void addContent(QWidget* widget, int stretch = 0);
    void addSentence(const QString& text);
    QPushButton& acceptButton() const { return *m_accept; }

private:
    QVBoxLayout* m_layout;
    QPushButton* m_accept;
};

} // namespace busbar::ui
