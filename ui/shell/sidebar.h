#pragma once

#include <QWidget>

class QLineEdit;

namespace busbar::ui {

class EntityTree;

/// The tree under its filter. Ctrl+F goes to the filter; there, Escape clears it and Down or Enter goes to the first
/// match.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    explicit Sidebar(QWidget* parent = nullptr);

    EntityTree& tree() const { return *m_tree; }

private:
    QLineEdit* m_filter;
    EntityTree* m_tree;
};

} // namespace busbar::ui
