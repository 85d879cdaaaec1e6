#pragma once

#include "model/error.h"
#include "ui/theme/theme.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QPushButton;

namespace busbar::ui {

/// A dismissible line of plain text above the content it is about. Hidden until it has something to say.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    /// Replaces what it showed. A success goes away by itself, unless it offers something.
    void showMessage(State state, const QString& text);
    void showError(const Error& error);

    /// Adds a button to the current message. Pressing it dismisses the banner.
    void offer(const QString& label, std::function<void()> action);

    void dismiss();
    QString text() const; ///< Empty while dismissed.

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    State m_state = State::Info;
    QLabel* m_text;
    QPushButton* m_offer;
    std::function<void()> m_action;
    QTimer m_expiry;
};

} // namespace busbar::ui
