#include "ui/rules/editor/builder_group.h"

#include "ui/rules/editor/builder_row.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QPainter>
#include <QToolButton>

namespace busbar::ui {
namespace {

constexpr int groupIndent = 12;

} // namespace

BuilderGroup::BuilderGroup(rules::Language language, const rules::Vocabulary& vocabulary, int depth, QWidget* parent)
    : QWidget(parent), m_language(language), m_vocabulary(vocabulary), m_depth(depth),
      m_junction(named(new QComboBox(this), "junction", tr("How the group's rows combine"))),
      m_everything(plainLabel(tr("No condition: every message matches."), State::Muted)),
      m_memberLayout(tightLayout<QVBoxLayout>())
{
    using builder::Junction;
    using builder::Operator;
    const bool isFilter = language == rules::Language::Filter;
    m_junction->addItems({tr("All of"), tr("Any of"), tr("None of"), tr("Not all of")});
    m_junction->setHidden(!isFilter);
    connect(m_junction, &QComboBox::activated, this, &BuilderGroup::edited);

    auto* bar = tightLayout<QHBoxLayout>();
    bar->setSpacing(4);
    bar->addWidget(m_junction);
    if (isFilter) {
        bar->addWidget(addButton("addCondition", tr("Condition"), tr("Add a condition"), builder::Row()));
        if (depth < builder::maxDepth) {
            const Junction opposite = depth % 2 == 0 ? Junction::Any : Junction::All;
            bar->addWidget(addButton("addGroup", tr("Group"), tr("Add a group of conditions, as in parentheses"),
                                     builder::Group{opposite, {builder::Row()}}));
        }
    } else {
        bar->addWidget(addButton("addSet", "SET", tr("Set a property on this subscription's copy"),
                                 builder::Row{{}, Operator::Set}));
        bar->addWidget(addButton("addRemove", "REMOVE", tr("Remove a property from this subscription's copy"),
                                 builder::Row{{}, Operator::Remove}));
    }
    bar->addStretch();
    if (depth > 0) {
        QToolButton* remove = iconButton("x", tr("Remove this group"));
        remove->setObjectName("removeGroup");
        connect(remove, &QToolButton::clicked, this, &BuilderGroup::removeRequested);
        bar->addWidget(remove);
    }

    m_memberLayout->setSpacing(4);
    m_memberLayout->setContentsMargins(isFilter ? groupIndent : 0, 0, 0, 0);
    m_memberLayout->addWidget(m_everything);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->setSpacing(4);
    layout->addLayout(m_memberLayout);
    layout->insertLayout(isFilter ? 0 : 1, bar);
    explainEmptiness();
}

void BuilderGroup::setGroup(const builder::Group& group)
{
    m_junction->setCurrentIndex(static_cast<int>(group.junction));
    qsizetype index = 0;
    for (const builder::Member& member : group.members) {
        auto* rowWidget = qobject_cast<BuilderRow*>(m_members.value(index));
        auto* groupWidget = qobject_cast<BuilderGroup*>(m_members.value(index));
        if (const auto* row = std::get_if<builder::Row>(&member); row && rowWidget) {
            rowWidget->setRow(*row);
        } else if (!row && groupWidget) {
            groupWidget->setGroup(std::get<builder::Group>(member));
        } else {
            insertWidgetFor(index, member);
        }
        ++index;
    }
    while (m_members.size() > index) {
        removeWidgetAt(m_members.size() - 1);
    }
    explainEmptiness();
}

builder::Group BuilderGroup::group() const
{
    builder::Group group{static_cast<builder::Junction>(m_junction->currentIndex())};
    for (QWidget* member : m_members) {
        if (const auto* row = qobject_cast<BuilderRow*>(member)) {
            group.members.emplace_back(row->row());
        } else {
            group.members.emplace_back(qobject_cast<BuilderGroup*>(member)->group());
        }
    }
    return group;
}

void BuilderGroup::startTyping()
{
    if (auto* row = qobject_cast<BuilderRow*>(m_members.value(0))) {
        row->startTyping();
    } else {
        m_firstButton->setFocus();
    }
}

void BuilderGroup::showVerdicts(const Judge& judge)
{
    for (QWidget* member : m_members) {
        if (auto* row = qobject_cast<BuilderRow*>(member)) {
            row->showVerdict(judge);
        } else {
            qobject_cast<BuilderGroup*>(member)->showVerdicts(judge);
        }
    }
}

void BuilderGroup::paintEvent(QPaintEvent*)
{
    if (m_language == rules::Language::Filter) {
        const int top = m_junction->geometry().bottom() + 5;
        QPainter(this).fillRect(4, top, 2, height() - top, blend(lineColor(), stateColor(State::Info), 0.35F));
    }
}

QToolButton* BuilderGroup::addButton(const QString& objectName, const QString& label, const QString& toolTip,
                                     const builder::Member& member)
{
    QToolButton* button = textButton("plus", label, toolTip);
    button->setObjectName(objectName);
    connect(button, &QToolButton::clicked, this, [this, member] { add(m_members.size(), member); });
    m_firstButton = m_firstButton ? m_firstButton : button;
    return button;
}

/// The new member is blank, so the text stays as it is until the user types.
void BuilderGroup::add(qsizetype index, const builder::Member& member)
{
    insertWidgetFor(index, member);
    explainEmptiness();
    if (auto* row = qobject_cast<BuilderRow*>(m_members[index])) {
        row->startTyping();
    } else {
        qobject_cast<BuilderGroup*>(m_members[index])->startTyping();
    }
}

void BuilderGroup::insertWidgetFor(qsizetype index, const builder::Member& member)
{
    const auto adopt = [&]<typename Widget>(Widget* widget) {
        connect(widget, &Widget::edited, this, &BuilderGroup::edited);
        connect(widget, &Widget::removeRequested, this, [this, widget] {
            m_firstButton->setFocus();
            removeWidgetAt(m_members.indexOf(widget));
            explainEmptiness();
            emit edited();
        });
        m_members.insert(index, widget);
        m_memberLayout->insertWidget(static_cast<int>(index), widget);
        widget->show();
    };
    if (const auto* row = std::get_if<builder::Row>(&member)) {
        auto* widget = new BuilderRow(m_language, m_vocabulary, this);
        widget->setRow(*row);
        connect(widget, &BuilderRow::nextRequested, this, [this, widget] {
            const bool isFilter = m_language == rules::Language::Filter;
            add(m_members.indexOf(widget) + 1,
                builder::Row{{}, isFilter ? builder::Operator::Equal : builder::Operator::Set});
        });
        adopt(widget);
    } else {
        auto* widget = new BuilderGroup(m_language, m_vocabulary, m_depth + 1, this);
        widget->setGroup(std::get<builder::Group>(member));
        adopt(widget);
    }
}

void BuilderGroup::removeWidgetAt(qsizetype index)
{
    QWidget* widget = m_members.takeAt(index);
    m_memberLayout->removeWidget(widget);
    widget->hide();
    widget->deleteLater(); // Its own button may have asked for this.
}

void BuilderGroup::explainEmptiness()
{
    m_everything->setHidden(m_language != rules::Language::Filter || m_depth > 0 || !m_members.isEmpty());
}

} // namespace busbar::ui
