#include "ui/rules/rule_list.h"

#include "ui/rules/editor/conversion.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/note_list.h"

#include <QListWidget>
#include <QMenu>
#include <QScopedValueRollback>
#include <QToolButton>

namespace busbar::ui {

RuleList::RuleList(QWidget* parent) : QWidget(parent), m_list(named(new QListWidget, "ruleList", tr("Rules")))
{
    const auto action = [this](const QString& name, const QString& iconName, const QString& text,
                               void (RuleList::*signal)()) {
        auto* made = new QAction(icon(iconName), text, this);
        made->setObjectName(name);
        made->setShortcutContext(Qt::WidgetShortcut);
        connect(made, &QAction::triggered, this, signal);
        return made;
    };
    QAction* add = action("addSqlRule", "plus", tr("Add a rule"), &RuleList::addRequested);
    QAction* rename = action("renameRule", "pencil", tr("Rename"), &RuleList::renameRequested);
    QAction* duplicate = action("duplicateRule", "copy", tr("Duplicate"), &RuleList::duplicateRequested);
    QAction* remove = action("deleteRule", "trash-2", tr("Delete"), &RuleList::deleteRequested);
    add->setToolTip(tr("Add a rule (Insert)"));
    remove->setToolTip(tr("Delete the rule (Del)"));
    add->setShortcut(Qt::Key_Insert);
    rename->setShortcut(Qt::Key_F2);
    remove->setShortcut(QKeySequence::Delete);
    m_needRule = {rename, duplicate, remove};

    auto* menu = new QMenu(this);
    menu->addAction(
        action("addCorrelationRule", "plus", tr("Add a correlation rule"), &RuleList::addCorrelationRequested));
    menu->addAction(action("addRuleFromMessage", "wand-sparkles", tr("Make a rule from the test message…"),
                           &RuleList::addFromMessageRequested));
    menu->addAction(action("addCatchAllRule", "funnel", tr("Add the catch-all rule"), &RuleList::addCatchAllRequested));
    menu->addSeparator();
    menu->addActions(m_needRule);

    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setUniformItemSizes(true);
    m_list->setIconSize({16, 16});
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->addAction(add);
    m_list->addActions(m_needRule);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);

    QToolButton* addButton = named(actionButton(add), "addRule", add->text());
    add->setIconText(tr("Add"));
    QToolButton* deleteButton = named(actionButton(remove), "removeRule", tr("Delete the rule"));
    deleteButton->setToolButtonStyle(Qt::ToolButtonIconOnly);
    QToolButton* more = iconButton("ellipsis", tr("More ways to add and change rules"));
    more->setObjectName("moreRuleActions");
    more->setMenu(menu);
    more->setPopupMode(QToolButton::InstantPopup);

    auto* bar = tightLayout<QHBoxLayout>();
    bar->setContentsMargins(4, 5, 4, 5);
    bar->addWidget(addButton);
    bar->addStretch();
    bar->addWidget(deleteButton);
    bar->addWidget(more);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addLayout(bar);
    layout->addWidget(m_list);

    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        if (!m_showing && row >= 0) {
            emit chosen(static_cast<std::size_t>(row));
        }
    });
}

void RuleList::showRules(const Draft& draft, std::size_t current, const std::vector<rules::Verdict>& verdicts,
                         const std::vector<rules::Finding>& findings)
{
    const QScopedValueRollback showing(m_showing, true);
    QSet<QString> refused;
    for (const rules::Finding& finding : findings) {
        if (finding.severity == rules::Severity::Error) {
            refused.insert(finding.rule);
        }
    }
    const RuleIndex saved = byName(draft.saved);
    while (m_list->count() > std::ssize(draft.rules)) {
        delete m_list->takeItem(m_list->count() - 1);
    }
    m_shown.resize(draft.rules.size());
    for (int row = 0; const Rule& rule : draft.rules) {
        QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        const Mark mark = refused.contains(rule.name) ? Mark{"circle-x", State::Error, tr("Azure would refuse it")}
                                                      : markOf(verdicts.at(row));
        if (item->data(Qt::AccessibleDescriptionRole) != mark.word) {
            item->setData(Qt::AccessibleDescriptionRole, mark.word);
            item->setIcon(mark.icon());
        }
        const Rule* old = saved.value(rule.name.toLower());
        const Shown shown{rule, !old || *old != rule};
        if (std::exchange(m_shown[row], shown) != shown) {
            QFont font = m_list->font();
            font.setItalic(shown.unsaved);
            item->setFont(font);
            item->setText(rule.name);
            item->setToolTip(plainToolTip(rule.name + '\n' + filterSummary(rule.filter)));
        }
        ++row;
    }
    m_list->setCurrentRow(static_cast<int>(current));
    for (QAction* action : m_needRule) {
        action->setEnabled(!draft.rules.empty());
    }
}

} // namespace busbar::ui
