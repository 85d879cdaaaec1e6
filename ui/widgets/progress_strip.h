#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace busbar::ui {

/// Long work in one line: what it is, how far it has got, and Cancel. Hidden while there is none.
class ProgressStrip : public QWidget {
    Q_OBJECT

public:
    explicit ProgressStrip(QWidget* parent = nullptr);

    void start(const QString& doing);            ///< `Resubmitting`
    void setProgress(qint64 done, qint64 total); ///< A total of 0 is an unknown one.
    void cancel();                               ///< As its button does.
    void finish();

    bool isRunning() const { return !isHidden(); }
    bool isCancelled() const { return m_cancelled; } ///< Since start().

signals:
    void cancelRequested(); ///< It stays until finish(), since stopping may take a moment.

private:
    QString m_doing;
    QLabel* m_text;
    QProgressBar* m_bar;
    QPushButton* m_cancel;
    bool m_cancelled = false;
};

} // namespace busbar::ui
