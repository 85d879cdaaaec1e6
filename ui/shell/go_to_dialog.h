#pragma once

#include "ui/entities/catalog.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;

namespace busbar::ui {

/// Finds an entity by parts of its name. Deletes itself when it closes.
class GoToDialog : public QDialog {
    Q_OBJECT

public:
    GoToDialog(const Catalog& catalog, QWidget* parent);

signals:
    void chosen(const busbar::Address& entity);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search();
    void choose();

    const Catalog& m_catalog;
    QLineEdit* m_query;
    QListWidget* m_list;
    QLabel* m_count;
    std::vector<Address> m_listed;
};

} // namespace busbar::ui
