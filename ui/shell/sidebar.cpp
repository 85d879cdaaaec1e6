#include "ui/shell/sidebar.h"

#include "ui/entities/entity_tree.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QLineEdit>
#include <QShortcut>

namespace busbar::ui {

Sidebar::Sidebar(QWidget* parent)
    : QWidget(parent), m_filter(named(new QLineEdit, "treeFilter", tr("Filter the entities"))), m_tree(new EntityTree)
{
    const QKeySequence find(QKeySequence::Find);
    m_filter->setPlaceholderText(tr("Filter (%1)").arg(find.toString(QKeySequence::NativeText)));
    m_filter->addAction(icon("list-filter", State::Muted), QLineEdit::LeadingPosition);
    m_filter->setClearButtonEnabled(true);
    QLabel* nothing = plainLabel(tr("No entity matches."), State::Muted);
    nothing->setObjectName("noMatches");
    nothing->hide();
    m_tree->viewport()->setAutoFillBackground(false);

    auto* top = new QVBoxLayout;
    top->setContentsMargins(8, 7, 8, 7);
    top->setSpacing(6);
    top->addWidget(m_filter);
    top->addWidget(nothing);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addLayout(top);
    layout->addWidget(m_tree, 1);

    connect(m_filter, &QLineEdit::textChanged, &m_tree->rows(), &TreeModel::setFilter);
    connect(m_filter, &QLineEdit::returnPressed, m_tree, &EntityTree::chooseFirstMatch);
    connect(&m_tree->rows(), &TreeModel::modelReset, this, [this, nothing] {
        nothing->setVisible(m_tree->rows().isFiltered() && !m_tree->rows().firstMatch().isValid());
    });
    new QShortcut(Qt::Key_Escape, m_filter, m_filter, &QLineEdit::clear, Qt::WidgetShortcut);
    new QShortcut(Qt::Key_Down, m_filter, m_tree, &EntityTree::chooseFirstMatch, Qt::WidgetShortcut);
    new QShortcut(find, this, this, [this] {
        m_filter->setFocus();
        m_filter->selectAll();
    });
}

} // namespace busbar::ui
