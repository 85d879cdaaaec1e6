#include "ui/messages/messages_page.h"

#include "ui/messages/actions/message_commands.h"
#include "ui/messages/actions/work_strip.h"
#include "ui/messages/command_bar.h"
#include "ui/messages/details/message_details.h"
#include "ui/messages/line_dialog.h"
#include "ui/messages/list_text.h"
#include "ui/messages/message_text.h"
#include "ui/messages/reason_counter.h"
#include "ui/messages/table/column_menu.h"
#include "ui/messages/table/message_model.h"
#include "ui/messages/table/message_table.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpressionValidator>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

namespace busbar::ui {

MessagesPage::MessagesPage(SubQueue subQueue, client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : Page(broker, catalog, parent), m_showsDeadLetters(subQueue != SubQueue::Main),
      m_model(new MessageModel(broker, this)), m_table(new MessageTable(*m_model)),
      m_columns(new ColumnMenu(*m_table, *m_model)), m_details(new MessageDetails(broker)), m_work(new WorkStrip),
      m_commands(new MessageCommands(broker, catalog, {*m_model, *m_table, *m_details, *m_work}, this)),
      m_filter(new FilterBar), m_bar(new CommandBar), m_empty(new EmptyState("mail")),
      m_send(m_empty->addButton(tr("Send a message…"))), m_showAll(m_empty->addButton(tr("Show all"))),
      m_content(new QStackedWidget),
      m_deadLetterKind(named(new QComboBox, "deadLetterKind", tr("Kind of dead letter"))),
      m_reasons(new ReasonCounter(broker, this))
{
    m_work->banner().setObjectName("messagesBanner");
    m_empty->setObjectName("noMessages");
    m_showAll->setObjectName("showAll");
    m_deadLetterKind->addItems({tr("Dead letters"), tr("Failed transfers")});
    m_filter->addLeading(m_deadLetterKind);

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_table);
    splitter->addWidget(m_details);
    splitter->setSizes({1000, 1100});
    rememberLayout(splitter, "messages");
    m_content->addWidget(splitter);
    m_content->addWidget(m_empty);

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_filter);
    layout->addWidget(separatorLine());
    layout->addWidget(m_bar);
    layout->addWidget(separatorLine());
    layout->addWidget(m_content, 1);
    layout->addWidget(m_work);

    placeCommands();
    connectParts();
}

void MessagesPage::placeCommands()
{
    const QStringList buttons =
        m_showsDeadLetters
            ? QStringList{"resubmit", "editAndResubmit", "resubmitAll", "repair", "traceMessage", "purge"}
            : QStringList{"activate", "traceMessage", "makeRule", "useAsTest", "deleteMessages", "purge"};
    for (const QString& name : buttons) {
        m_bar->addButton(m_commands->action(name));
    }

    QMenu* more = m_bar->addMoreMenu();
    for (const QStringList& group : {QStringList{"resubmit", "editAndResubmit", "activate", "cancelSchedule"},
                                     {"deadLetter", "move", "copyTo", "copyToLocal", "deleteMessages"},
                                     {"traceMessage", "makeRule", "useAsTest", "sendAnother"},
                                     {"exportSelected", "exportListed", "importMessages"}}) {
        for (const QString& name : group) {
            m_table->addAction(m_commands->action(name));
            if (!buttons.contains(name)) {
                more->addAction(m_commands->action(name));
            }
        }
        m_table->addAction(more->addSeparator());
    }
    QAction* goTo = more->addAction(tr("Go to a number…"), tr("Ctrl+G"), this, &MessagesPage::askForNumber);
    goTo->setObjectName("goToNumber");
    addAction(goTo);
    more->addMenu(m_columns);
    new QShortcut(tr("Ctrl+Shift+F"), this, m_filter, &FilterBar::startTyping);
}

void MessagesPage::connectParts()
{
    connect(m_send, &QPushButton::clicked, this, &MessagesPage::sendRequested);
    connect(m_showAll, &QPushButton::clicked, this, [this] {
        m_filter->reset();
        applyFilter();
    });
    connect(m_deadLetterKind, &QComboBox::activated, this, &MessagesPage::startSource);
    connect(m_filter, &FilterBar::changed, this, &MessagesPage::applyFilter);
    connect(m_filter, &FilterBar::resultsRequested, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_reasons, &ReasonCounter::counted, this, &MessagesPage::showCounts);
    connect(&broker(), &client::Namespace::capabilitiesChanged, this, &MessagesPage::showCounts);

    connect(m_model, &MessageModel::rowsRead, this, &MessagesPage::showRows);
    connect(m_model, &MessageModel::tallied, this, &MessagesPage::showCounts);
    connect(m_model, &MessageModel::failed, this, [this](const Error& error) {
        m_readError = error;
        if (m_model->rowCount() > 0) {
            m_work->banner().showError(error);
        }
        showCounts();
    });
    connect(m_table, &MessageTable::picksChanged, this, &MessagesPage::showPicks);
    connect(m_details, &MessageDetails::columnRequested, this,
            [this](const QString& name) { m_columns->setShown(name, true); });

    connect(m_work, &WorkStrip::finished, m_model, &MessageModel::refresh);
    connect(m_work, &WorkStrip::finished, m_reasons, &ReasonCounter::refresh);
    connect(m_commands, &MessageCommands::removing, this, [this] { m_removedByUser = true; });
    connect(m_commands, &MessageCommands::ruleRequested, this, &MessagesPage::ruleRequested);
    connect(m_commands, &MessageCommands::testRequested, this, &MessagesPage::testRequested);
    connect(m_commands, &MessageCommands::traceRequested, this,
            [this](const QString& id) { emit goToRequested(Destination::trace(id)); });
}

void MessagesPage::setLocalBroker(client::Namespace* local)
{
    m_commands->setLocalBroker(local);
}

void MessagesPage::reveal(const QString& item)
{
    const QString sessionMark = "session:";
    const bool isSession = item.startsWith(sessionMark);
    const qint64 number = item.toLongLong();
    if (isSession) {
        const QString id = item.sliced(sessionMark.size());
        m_filter->reset(tr("Session %1").arg(id), {.sessionId = id});
    } else if (broker().whyNot(client::Capability::BrowseByPosition).isEmpty()) {
        m_filter->reset();
    } else {
        m_filter->reset(tr("From no. %1").arg(number),
                        {std::vector<NumberRange>{{number, std::numeric_limits<qint64>::max()}}});
    }
    applyFilter();
    if (!isSession) {
        m_model->seek(number);
    }
}

void MessagesPage::askForNumber()
{
    auto* dialog = new LineDialog(tr("Go to a number"), tr("Go"), "sequenceNumber", tr("Sequence number"), this);
    dialog->field().setValidator(new QRegularExpressionValidator(QRegularExpression("\\d{1,18}"), dialog));
    connect(dialog, &QDialog::accepted, this, [this, dialog] { reveal(dialog->text()); });
    dialog->open();
}

Address MessagesPage::source() const
{
    const SubQueue deadLetters =
        m_deadLetterKind->currentIndex() == 0 ? SubQueue::DeadLetter : SubQueue::TransferDeadLetter;
    return {address().name, address().subscription, m_showsDeadLetters ? deadLetters : SubQueue::Main};
}

void MessagesPage::load()
{
    const EntityCounts& counts = entity()->counts;
    m_deadLetterKind->setCurrentIndex(counts.deadLetters == 0 && counts.transferDeadLetters > 0 ? 1 : 0);
    startSource();
}

void MessagesPage::startSource()
{
    m_work->banner().dismiss();
    m_filter->reset();
    m_reasons->setSource(source());
    startList();
}

void MessagesPage::applyFilter()
{
    if (entity() && m_filter->selection() != m_model->selection()) {
        startList();
    }
}

void MessagesPage::startList()
{
    m_details->clear();
    m_details->hide();
    m_readError.reset();
    m_removedByUser = false;
    m_model->setSource(source(), m_filter->selection());
    showCounts();
}

void MessagesPage::follow(const CatalogChange& change)
{
    if (entity() && isVisible() && change.touches(address())) {
        takeChange();
    }
}

void MessagesPage::showEvent(QShowEvent*)
{
    if (entity() && m_model->isLoaded()) {
        takeChange();
    }
}

void MessagesPage::takeChange()
{
    m_model->markStale();
    m_reasons->markStale();
    showCounts();
}

void MessagesPage::showRows()
{
    if (const std::optional<Error> error = std::exchange(m_readError, {});
        error && m_work->banner().text() == error->message()) {
        m_work->banner().dismiss();
    }
    if (m_model->rowCount() == 0) {
        m_details->clear();
        m_removedByUser = false;
    } else if (!m_details->message() ||
               (m_table->isCurrentGone() && !m_work->isBusy() && std::exchange(m_removedByUser, false))) {
        m_table->pickNext();
    }
    showCounts();
}

void MessagesPage::showPicks()
{
    if (const BrowsedMessage* current = m_table->current()) {
        m_details->setMessage(m_model->source(), *current);
        m_details->show();
    } else if (m_table->isCurrentGone()) {
        m_details->markGone();
    }
    showCounts();
}

void MessagesPage::showCounts()
{
    if (!entity()) {
        return;
    }
    const EntityCounts& counts = entity()->counts;
    const qint64 total = countIn(counts, source().subQueue);
    const bool hasStates =
        entity()->description.kind != EntityKind::Topic && broker().whyNot(client::Capability::LockedState).isEmpty();
    m_filter->setFacets(m_showsDeadLetters ? facetsByReason(total, m_reasons->groups())
                                           : facetsByState(counts, hasStates));
    m_deadLetterKind->setVisible(m_showsDeadLetters &&
                                 (counts.transferDeadLetters > 0 || m_deadLetterKind->currentIndex() == 1));

    const bool isFiltered = m_model->selection() != MessageSelection();
    QStringList parts{isFiltered ? describeSearch(*m_model->tally()) : countOf(total, nounFor(source()))};
    if (m_table->pickedCount() > 1) {
        parts.prepend(m_table->isAllPicked() ? tr("All selected")
                                             : tr("%1 selected").arg(formatCount(m_table->pickedCount())));
    }
    m_bar->setSummary(m_readError ? QString() : parts.join(" · "));
    m_commands->update();
    showEmptiness();
}

void MessagesPage::showEmptiness()
{
    const bool isFiltered = m_model->selection() != MessageSelection();
    const bool isEmpty = m_model->rowCount() == 0 &&
                         (m_model->isLoaded() || m_readError || countIn(entity()->counts, source().subQueue) == 0);
    m_content->setCurrentIndex(isEmpty ? 1 : 0);
    m_send->setVisible(!m_showsDeadLetters && !isFiltered && !m_readError &&
                       broker().whyNot(client::Capability::Write).isEmpty());
    m_showAll->setVisible(isFiltered);
    if (m_readError) {
        m_empty->setIcon("circle-alert");
        m_empty->setText(isFiltered ? tr("Cannot search for that") : tr("Cannot read the messages"),
                         m_readError->message());
    } else if (isFiltered) {
        m_empty->setIcon("search");
        m_empty->setText(m_model->tally()->isRunning ? tr("Searching…") : tr("Nothing matches"),
                         m_model->tally()->firstFilterFailure);
    } else {
        m_empty->setIcon(m_showsDeadLetters ? "circle-check" : "mail");
        m_empty->setText(tr("No %1s").arg(nounFor(source())),
                         explainEmptiness(entity()->description, source().subQueue));
    }
}

} // namespace busbar::ui
