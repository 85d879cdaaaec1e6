#pragma once

#include "ui/entities/catalog.h"
#include "ui/entities/destination.h"

#include <QStackedWidget>

class QActionGroup;

namespace busbar::ui {

class LiveView;
class TestControls;

/// The live views below the pages: one at a time, or none. A view that is not shown asks the broker nothing.
class ActivityPanel : public QStackedWidget {
    Q_OBJECT

public:
    ActivityPanel(client::Namespace& broker, const Catalog& catalog, TestControls& controls, QAction* injectFault,
                  QWidget* parent = nullptr);

    QList<QAction*> toggles() const; ///< Each shows or hides one view.
    QString shownView() const;       ///< Empty for none.
    void showView(const QString& name);
    void setEntity(const Address& entity);

signals:
    void goToRequested(const busbar::ui::Destination& destination);

private:
    QAction* addView(LiveView* view, const QString& name, const QString& iconName, const QString& title,
                     const QString& help);
    void showCheckedView();

    QActionGroup* m_toggles;
    std::vector<LiveView*> m_views;
};

} // namespace busbar::ui
