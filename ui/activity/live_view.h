#pragma once

#include "ui/entities/destination.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;

namespace busbar::ui {

/// One tab of the activity panel: a row of tools above its content.
class LiveView : public QWidget {
    Q_OBJECT

public:
    explicit LiveView(const QString& title, QWidget* parent = nullptr);

    /// The entity that the window shows; empty if none.
    virtual void setEntity(const Address& entity);

    void addTool(QWidget* tool); ///< At the right of the title.

signals:
    void goToRequested(const busbar::ui::Destination& destination);

protected:
    void setTitle(const QString& title);
    void setContent(QWidget* content);

private:
    QHBoxLayout* m_tools;
    QLabel* m_title;
};

} // namespace busbar::ui
