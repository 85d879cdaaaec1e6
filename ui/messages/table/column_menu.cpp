#include "ui/messages/table/column_menu.h"

#include "ui/messages/line_dialog.h"
#include "ui/messages/message_text.h"
#include "ui/messages/table/message_model.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QSettings>
#include <QTableView>

#include <ranges>

namespace busbar::ui {

ColumnMenu::ColumnMenu(QTableView& table, MessageModel& model)
    : QMenu(tr("Columns"), &table), m_table(table), m_model(model), m_system(new QMenu(tr("System properties"), this))
{
    setObjectName("columnMenu");
    setIcon(ui::icon("columns-3"));
    const QStringList widest{"0000000",          "2000-00-00 00:00", "Scheduled",    "MaxDeliveryCountExceeded",
                             "0000000000000000", "00000000000000",   "000000000000", "2000-00-00 00:00",
                             "Deliveries",       "000.0 KB"};
    for (int column = 0; column < widest.size(); ++column) {
        table.setColumnWidth(column, table.fontMetrics().horizontalAdvance(widest[column]) + 16);
    }
    QHeaderView* header = table.horizontalHeader();
    header->setStretchLastSection(true);
    header->setContextMenuPolicy(Qt::CustomContextMenu);
    header->setToolTip(tr("Right-click to show a property as a column"));
    rememberLayout(header, "messageColumns");

    connect(header, &QWidget::customContextMenuRequested, this,
            [this, header](const QPoint& at) { popup(header->mapToGlobal(at)); });
    connect(this, &QMenu::aboutToShow, this, &ColumnMenu::list);
    connect(&model, &MessageModel::rowsRead, this, &ColumnMenu::hideUnused);
    connect(&model, &MessageModel::modelReset, this, [this] {
        showProperties(QSettings().value(settingsKey()).toStringList());
        hideUnused();
    });
}

QString ColumnMenu::settingsKey() const
{
    return "propertyColumns/" + QUrl::toPercentEncoding(m_model.source().entity().key());
}

void ColumnMenu::setShown(const QString& property, bool shown)
{
    QStringList names = m_model.propertyColumns();
    names.removeAll(property);
    if (shown) {
        names.append(property);
    }
    QSettings().setValue(settingsKey(), names);
    showProperties(names);
}

void ColumnMenu::showProperties(const QStringList& names)
{
    if (names == m_model.propertyColumns()) {
        return;
    }
    QHeaderView* header = m_table.horizontalHeader();
    header->setStretchLastSection(false);
    m_model.setPropertyColumns(names);
    for (int index = 0; index < names.size(); ++index) {
        // Before the least telling columns, so that they are in sight in a narrow window.
        const int column = MessageModel::ColumnCount + index;
        header->moveSection(header->visualIndex(column), header->visualIndex(MessageModel::Deliveries));
        header->resizeSection(column, std::clamp(header->sectionSizeHint(column) + 16, 110, 260));
    }
    header->setStretchLastSection(true);
}

void ColumnMenu::hideUnused()
{
    const bool deadLetters = m_model.source().subQueue != SubQueue::Main;
    m_table.setColumnHidden(MessageModel::Reason, !deadLetters || m_model.selection().deadLetterReason);
    m_table.setColumnHidden(MessageModel::Status, deadLetters && !m_model.hasValuesIn(MessageModel::Status));
    m_table.setColumnHidden(MessageModel::Session,
                            m_model.selection().sessionId || !m_model.hasValuesIn(MessageModel::Session));
    for (const auto column : {MessageModel::Subject, MessageModel::Scheduled}) {
        m_table.setColumnHidden(column, !m_model.hasValuesIn(column));
    }
}

void ColumnMenu::list()
{
    constexpr size_t mostOffered = 25;
    std::set<QString> user;
    std::set<QString> system;
    for (const BrowsedMessage& browsed : m_model.rows().messages | std::views::take(200)) {
        for (const Property& property : browsed.received.message.properties) {
            if (user.size() < mostOffered) {
                user.insert(property.name);
            }
        }
        for (const Property& property : systemProperties(browsed)) {
            system.insert(systemPrefix.toString() + property.name);
        }
    }
    for (const QString& name : m_model.propertyColumns()) {
        (name.startsWith(systemPrefix) ? system : user).insert(name);
    }
    clear();
    m_system->clear();
    std::ranges::for_each(user, [this](const QString& name) { offer(*this, name); });
    std::ranges::for_each(system, [this](const QString& name) { offer(*m_system, name); });
    addSeparator();
    addMenu(m_system)->setEnabled(!system.empty());
    addAction(tr("Another property…"), this, &ColumnMenu::askForName);
}

void ColumnMenu::offer(QMenu& menu, const QString& property)
{
    QAction* action = menu.addAction(withoutMnemonics(property.left(80)), this,
                                     [this, property](bool shown) { setShown(property, shown); });
    action->setCheckable(true);
    action->setChecked(m_model.propertyColumns().contains(property));
}

void ColumnMenu::askForName()
{
    auto* dialog = new LineDialog(tr("Add a column"), tr("Add"), "columnName", tr("Name of the property"), &m_table);
    dialog->field().setPlaceholderText(tr("such as region or sys.CorrelationId"));
    connect(dialog, &QDialog::accepted, this, [this, dialog] { setShown(dialog->text(), true); });
    dialog->open();
}

} // namespace busbar::ui
