#include "ui/shell/go_to_dialog.h"

#include "ui/entities/entity_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>

namespace busbar::ui {

GoToDialog::GoToDialog(const Catalog& catalog, QWidget* parent)
    : QDialog(parent), m_catalog(catalog), m_query(named(new QLineEdit, "goToQuery", tr("Part of a name"))),
      m_list(named(new QListWidget, "goToMatches", tr("Matching entities"))), m_count(plainLabel({}, State::Muted))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Go to"));
    resize(520, 360);
    m_query->setPlaceholderText(tr("Part of a queue's, topic's or subscription's name"));
    m_query->addAction(icon("search", State::Muted), QLineEdit::LeadingPosition);
    m_list->setUniformItemSizes(true);
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_query);
    layout->addWidget(m_list);
    layout->addWidget(m_count);

    connect(m_query, &QLineEdit::textChanged, this, &GoToDialog::search);
    connect(m_list, &QListWidget::clicked, this, &GoToDialog::choose);
    search();
}

void GoToDialog::search()
{
    constexpr size_t mostListed = 100;
    const QString query = m_query->text().trimmed();
    std::vector<const EntityInfo*> matches = m_catalog.entities();
    std::erase_if(matches, [words = EntityQuery(query)](const EntityInfo* entity) {
        return !words.matches(entity->description.address);
    });
    std::ranges::stable_partition(matches, [&](const EntityInfo* entity) {
        const Address& address = entity->description.address;
        return (address.isSubscription() ? address.subscription : address.name).startsWith(query, Qt::CaseInsensitive);
    });

    m_list->clear();
    m_listed.clear();
    for (const EntityInfo* entity : std::span(matches).first(std::min(matches.size(), mostListed))) {
        m_listed.push_back(entity->description.address);
        new QListWidgetItem(kindIcon(entity->description.kind), shortName(m_listed.back()), m_list);
    }
    m_list->setCurrentRow(0);
    m_count->setText(matches.empty() ? tr("Nothing matches.")
                                     : tr("%1 found · Enter opens it").arg(formatCount(std::ssize(matches))));
}

void GoToDialog::choose()
{
    if (m_list->currentRow() >= 0) {
        accept();
        emit chosen(m_listed[m_list->currentRow()]);
    }
}

void GoToDialog::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        const int row = m_list->currentRow() + (event->key() == Qt::Key_Up ? -1 : 1);
        if (m_list->item(row)) {
            m_list->setCurrentRow(row);
        }
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        choose();
    } else {
        QDialog::keyPressEvent(event);
    }
}

} // namespace busbar::ui
