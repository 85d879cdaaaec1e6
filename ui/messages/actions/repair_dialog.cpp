#include "ui/messages/actions/repair_dialog.h"

#include "ui/messages/actions/action_text.h"
#include "ui/messages/message_text.h"
#include "ui/rules/editor/rule_text.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>
#include <QShortcut>
#include <QStandardItemModel>
#include <QTableView>

namespace busbar::ui {

RepairDialog::RepairDialog(client::Namespace& broker, const Catalog& catalog, const Address& source,
                           std::vector<Choice> choices, const std::vector<TrafficRecord>& samples, QWidget* parent)
    : ResubmitDialog(broker, source, tr("Repair and resubmit"), parent), m_choices(std::move(choices)),
      m_vocabulary(samples), m_choice(named(new QComboBox, "repairScope", tr("Dead letters to resubmit"))),
      m_action(named(new RuleText(rules::Language::Action, m_vocabulary), "repairAction", tr("SQL action"))),
      m_previews(new QStandardItemModel(this))
{
    resize(960, 580);
    for (const Choice& choice : m_choices) {
        m_choice->addItem(choice.name);
    }
    m_action->setPlaceholderText(tr("Optional, such as SET region = 'EU'; REMOVE retries"));
    m_action->setMinimumLines(2);

    addContent(headingLabel(tr("Resubmit")));
    addContent(m_choice);
    addContent(headingLabel(tr("Change them with a SQL action")));
    addContent(m_action);
    addContent(headingLabel(tr("Preview (up to %1)").arg(maxActionPreviews)));
    addContent(makePreviewTable(), 1);
    addWayBack(catalog);
    m_action->setFocus();

    connect(m_choice, &QComboBox::currentIndexChanged, this, &RepairDialog::forecastSoon);
    connect(m_action, &QsciScintilla::textChanged, this, &RepairDialog::forecastSoon);
    connect(this, &QDialog::accepted, this, [this] { emit confirmed(request()); });
    new QShortcut(tr("Ctrl+Return"), this, &acceptButton(), &QPushButton::click);
}

QWidget* RepairDialog::makePreviewTable()
{
    m_previews->setHorizontalHeaderLabels({tr("No."), tr("Message id"), tr("Changes"), tr("Goes to")});
    auto* table = named(new QTableView, "repairPreview", tr("Preview"));
    table->setModel(m_previews);
    styleTable(table);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setColumnWidth(0, fontMetrics().horizontalAdvance("0000000") + 16);
    table->setColumnWidth(1, 140);
    table->setColumnWidth(3, 280);
    table->horizontalHeader()->setSectionResizeMode(2, QHeaderView::Stretch);
    return table;
}

ActionRequest RepairDialog::change() const
{
    return {m_choices.at(m_choice->currentIndex()).selection, {.sqlAction = m_action->text().trimmed()}};
}

void RepairDialog::showPreviews(const std::vector<ActionPreview>& previews)
{
    m_previews->setRowCount(0);
    for (const ActionPreview& preview : previews) {
        QStringList places;
        std::ranges::transform(preview.reaches, std::back_inserter(places), placeName);
        const QString changes = describeChanges(preview.before, preview.after.value_or(preview.before));
        QList<QStandardItem*> cells;
        for (const QString& text :
             {QString::number(preview.sequenceNumber), preview.before.messageId.value_or(QString()),
              changes.isEmpty() ? tr("None") : changes,
              preview.problem.isEmpty() ? places.join(", ") : tr("Kept: %1").arg(preview.problem)}) {
            cells.append(new QStandardItem(text));
            cells.back()->setToolTip(plainToolTip(text));
        }
        if (changes.isEmpty()) {
            cells[2]->setForeground(stateColor(State::Muted));
        }
        if (!preview.problem.isEmpty()) {
            cells[3]->setForeground(stateColor(State::Warning));
        }
        m_previews->appendRow(cells);
    }
}

} // namespace busbar::ui
