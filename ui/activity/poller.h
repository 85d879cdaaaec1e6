#pragma once

#include "model/result.h"

#include <QTimer>

class QWidget;

namespace busbar::ui {

/// Asks the broker again and again while a widget is visible, one question at a time.
class Poller : public QObject {
public:
    /// `ask` makes one call, with a reply().
    Poller(QWidget* widget, std::chrono::milliseconds pause, std::function<void()> ask);

    /// Drops the answer that is on its way, and asks at once.
    void restart();

    /// `take` gets the answer, unless it is outdated; then the pause begins.
    template <typename T>
    Reply<T> reply(std::function<void(const Result<T>&)> take)
    {
        return {this, [this, round = m_round, take = std::move(take)](const Result<T>& result) {
                    if (round == m_round) {
                        m_pause.start();
                        take(result);
                    }
                }};
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* m_widget;
    std::function<void()> m_ask;
    QTimer m_pause;
    int m_round = 0;
};

} // namespace busbar::ui
