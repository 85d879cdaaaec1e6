#include "ui/rules/rule_from_message_dialog.h"

#include "ui/rules/editor/conversion.h"
#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QListWidget>
#include <QPushButton>
#include <QShortcut>

namespace busbar::ui {

RuleFromMessageDialog::RuleFromMessageDialog(Message message, QWidget* parent)
    : FormDialog(tr("Make a rule from this message"), tr("Add the rule"), parent), m_message(std::move(message)),
      m_list(named(new QListWidget, "tickedProperties", tr("Properties to match"))),
      m_correlation(named(new QCheckBox(tr("As a correlation filter")), "asCorrelation", {})),
      m_preview(named(plainLabel(), "filterPreview", {}))
{
    const auto list = [this](const Message& part) {
        auto* item = new QListWidgetItem(messageSummary(part), m_list);
        item->setFlags(item->flags().setFlag(Qt::ItemIsUserCheckable, false)); // The whole row toggles; see below.
        item->setCheckState(Qt::Unchecked);
    };
    for (const Property& property : m_message.properties) {
        list({.properties = {property}});
    }
    for (const TextField& field : textFields) {
        if (m_message.*field.member) {
            Message part;
            part.*field.member = m_message.*field.member;
            m_fields.push_back(&field);
            list(part);
        }
    }
    setMinimumWidth(fontMetrics().averageCharWidth() * 90);
    m_list->setFont(fixedFont());
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setCurrentRow(0);
    m_preview->setFont(fixedFont());
    m_preview->setWordWrap(true);
    m_preview->setMinimumWidth(1); // A long value must not widen the dialog.
    m_preview->setAlignment(Qt::AlignTop);
    m_preview->setFixedHeight(3 * m_preview->fontMetrics().lineSpacing());

    addSentence(m_list->count() > 0 ? tr("Tick what a message must have in common with this one.")
                                    : tr("This message has no properties, and rules cannot see its body."));
    addContent(m_list, 1);
    addContent(m_preview);
    addContent(m_correlation);

    const auto toggle = [this](QListWidgetItem* item) {
        if (item) {
            item->setCheckState(item->checkState() == Qt::Checked ? Qt::Unchecked : Qt::Checked);
            preview();
        }
    };
    connect(m_list, &QListWidget::itemClicked, this, toggle);
    new QShortcut(Qt::Key_Space, m_list, [this, toggle] { toggle(m_list->currentItem()); }, Qt::WidgetShortcut);
    preview();
}

Filter RuleFromMessageDialog::filter() const
{
    const bool correlates = m_correlation->isEnabled() && m_correlation->isChecked();
    return correlates ? Filter(CorrelationFilter{ticked()}) : sqlMatching(ticked());
}

Message RuleFromMessageDialog::ticked() const
{
    Message pattern;
    int row = 0;
    for (const Property& property : m_message.properties) {
        if (m_list->item(row++)->checkState() == Qt::Checked) {
            pattern.properties.push_back(property);
        }
    }
    for (const TextField* field : m_fields) {
        if (m_list->item(row++)->checkState() == Qt::Checked) {
            pattern.*field->member = m_message.*field->member;
        }
    }
    return pattern;
}

void RuleFromMessageDialog::preview()
{
    const SqlExpression sql = sqlMatching(ticked());
    m_preview->setText(sql.text.isEmpty() ? tr("The filter appears here.") : sql.text.left(500));
    m_correlation->setEnabled(sql.text.isEmpty() || asCorrelation(sql));
    acceptButton().setEnabled(!sql.text.isEmpty());
}

} // namespace busbar::ui
