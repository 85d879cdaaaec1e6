#include "ui/messages/messages_page.h"

#include "ui/entities/entity_text.h"
#include "ui/messages/message_details.h"
#include "ui/messages/message_model.h"
#include "ui/messages/message_table.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QAction>
#include <QComboBox>
#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace busbar::ui {

MessagesPage::MessagesPage(SubQueue subQueue, client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : Page(broker, catalog, parent), m_showsDeadLetters(subQueue != SubQueue::Main),
      m_model(new MessageModel(broker, this)), m_table(new MessageTable(*m_model)), m_details(new MessageDetails),
      m_banner(new Banner), m_empty(new EmptyState(m_showsDeadLetters ? "circle-check" : "mail")),
      m_send(m_empty->addButton(tr("Send a message"))), m_content(new QStackedWidget),
      m_summary(plainLabel({}, State::Muted)),
      m_deadLetterKind(named(new QComboBox, "deadLetterKind", tr("Kind of dead letter")))
{
    m_banner->setObjectName("messagesBanner");
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_table);
    splitter->addWidget(m_details);
    splitter->setSizes({1000, 1100});
    rememberLayout(splitter, "messages");
    m_content->addWidget(splitter);
    m_content->addWidget(m_empty);

    auto* layout = tightLayout<QVBoxLayout>(this);

    layout->addLayout(makeBar());
    layout->addWidget(separatorLine());
    layout->addWidget(m_content, 1);
    layout->addWidget(m_banner);

    connect(m_send, &QPushButton::clicked, this, &MessagesPage::sendRequested);
    connect(m_model, &MessageModel::pageRead, this, &MessagesPage::showPage);
    connect(m_model, &MessageModel::failed, this, [this](const Error& error) {
        m_readFailed = true;
        m_banner->showError(error);
    });
    // Queued, since the selection also changes in the middle of the model's updates.
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &MessagesPage::showSelection,
            Qt::QueuedConnection);
    connect(m_deadLetterKind, &QComboBox::activated, this,
            [this](int index) { showSource(index == 0 ? SubQueue::DeadLetter : SubQueue::TransferDeadLetter); });
}

QAction* MessagesPage::addCommand(const QString& name, const QString& iconName, const QString& text,
                                  std::function<void()> run)
{
    auto* action = new QAction(icon(iconName), text, this);
    action->setObjectName(name);
    connect(action, &QAction::triggered, this, std::move(run));
    return action;
}

QLayout* MessagesPage::makeBar()
{
    m_resubmit =
        addCommand("resubmit", "rotate-ccw", tr("Resubmit"), [this] { resubmit(m_table->selectedSequenceNumbers()); });
    m_resubmit->setToolTip(tr("Put the selected dead letters back here only, without running rules again (Ctrl+R)"));
    m_resubmit->setShortcut(tr("Ctrl+R"));
    m_resubmitAll = addCommand("resubmitAll", "list-restart", tr("Resubmit all"), [this] { confirmResubmitAll(); });
    m_makeRule = addCommand("makeRule", "wand-sparkles", tr("Make a rule from this message"),
                            [this] { emit ruleRequested(m_details->message()->message); });
    m_makeRule->setIconText(tr("Make a rule"));
    m_useAsTest = addCommand("useAsTest", "flask-conical", tr("Use as test message"),
                             [this] { emit testRequested(m_details->message()->message); });
    m_purge = addCommand("purge", "eraser", tr("Purge"), [this] { confirmPurge(); });
    m_deadLetterKind->addItems({tr("Dead letters"), tr("Failed transfers")});

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 4, 6, 4);
    bar->setSpacing(4);
    bar->addWidget(m_deadLetterKind);
    bar->addWidget(m_summary, 1);
    for (QAction* action : {m_resubmit, m_resubmitAll, m_makeRule, m_useAsTest, m_purge}) {
        QToolButton* button = actionButton(action);
        button->setObjectName(action->objectName());
        bar->addWidget(button);
        connect(action, &QAction::visibleChanged, button,
                [action, button] { button->setVisible(action->isVisible()); });
    }
    m_table->addActions({m_resubmit, m_makeRule, m_useAsTest});
    m_resubmit->setVisible(m_showsDeadLetters);
    m_resubmitAll->setVisible(m_showsDeadLetters);
    return bar;
}

void MessagesPage::load()
{
    const EntityCounts& counts = entity()->counts;
    const bool onlyTransfers = counts.deadLetters == 0 && counts.transferDeadLetters > 0;
    m_deadLetterKind->setCurrentIndex(onlyTransfers ? 1 : 0);
    m_makeRule->setVisible(address().isSubscription());
    m_useAsTest->setVisible(address().isSubscription() || entity()->description.kind == EntityKind::Topic);
    m_busy = false;
    if (m_showsDeadLetters) {
        showSource(onlyTransfers ? SubQueue::TransferDeadLetter : SubQueue::DeadLetter);
    } else {
        showSource(SubQueue::Main);
    }
}

void MessagesPage::showSource(SubQueue subQueue)
{
    m_banner->dismiss();
    m_details->clear();
    m_details->hide();
    m_removedByUser = false;
    m_model->setSource({address().name, address().subscription, subQueue});
    m_content->setCurrentIndex(messageCount() > 0 ? 0 : 1);
    showCounts();
}

void MessagesPage::follow(const CatalogChange& change)
{
    if (entity() && isVisible() && change.touches(address())) {
        m_model->markStale();
        showCounts();
    }
}

void MessagesPage::showEvent(QShowEvent*)
{
    if (entity() && m_model->isLoaded()) {
        m_model->markStale();
        showCounts();
    }
}

void MessagesPage::showPage()
{
    if (std::exchange(m_readFailed, false)) {
        m_banner->dismiss();
    }
    const bool isEmpty = m_model->rowCount() == 0;
    m_content->setCurrentIndex(isEmpty ? 1 : 0);
    if (isEmpty) {
        m_details->clear();
        m_removedByUser = false;
    } else if (!m_details->message() || (isShownMessageGone() && std::exchange(m_removedByUser, false))) {
        const QModelIndex next = m_model->index(std::max(0, m_table->currentIndex().row()), 0);
        m_table->selectionModel()->setCurrentIndex(next,
                                                   QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
    showSelection();
}

void MessagesPage::showSelection()
{
    const int current = m_table->currentIndex().row();
    if (current >= 0 && m_table->selectionModel()->isRowSelected(current)) {
        m_details->setMessage(m_model->at(current));
        m_details->show();
    } else if (isShownMessageGone()) {
        m_details->markGone();
    }
    showCounts();
}

bool MessagesPage::isShownMessageGone() const
{
    return m_details->message() && !m_model->rowOf(m_details->message()->stamp.sequenceNumber);
}

qint64 MessagesPage::messageCount() const
{
    const EntityCounts& counts = entity()->counts;
    if (m_showsDeadLetters) {
        return m_model->source().subQueue == SubQueue::DeadLetter ? counts.deadLetters : counts.transferDeadLetters;
    }
    return waitingMessages(counts);
}

void MessagesPage::showCounts()
{
    if (!entity()) {
        return;
    }
    const EntityCounts& counts = entity()->counts;
    const qint64 selected = std::ssize(m_table->selectedSequenceNumbers());
    QStringList parts{countOf(messageCount(), m_showsDeadLetters ? tr("dead letter") : tr("message"))};
    if (!m_showsDeadLetters && counts.scheduled > 0) {
        parts.append(tr("%1 scheduled").arg(formatCount(counts.scheduled)));
    }
    if (selected > 1) {
        parts.append(tr("%1 selected").arg(formatCount(selected)));
    }
    m_summary->setText(parts.join(" · "));
    m_deadLetterKind->setVisible(m_showsDeadLetters &&
                                 (counts.transferDeadLetters > 0 || m_deadLetterKind->currentIndex() == 1));

    const bool canResubmit = !m_busy && broker().whyNot(client::Capability::DirectResubmit).isEmpty();
    m_resubmit->setEnabled(canResubmit && selected > 0);
    m_resubmitAll->setEnabled(canResubmit && messageCount() > 0);
    m_purge->setEnabled(!m_busy && (m_showsDeadLetters ? messageCount() : counts.active) > 0);
    m_makeRule->setEnabled(m_details->message().has_value());
    m_useAsTest->setEnabled(m_details->message().has_value());
    explainEmptiness();
}

void MessagesPage::explainEmptiness()
{
    const EntityDescription& description = entity()->description;
    m_send->setVisible(!m_showsDeadLetters);
    const QString forward =
        m_showsDeadLetters ? description.settings.forwardDeadLetteredMessagesTo : description.settings.forwardTo;
    QString reason = tr("Messages appear here as they arrive. Looking at them changes nothing.");
    if (!forward.isEmpty()) {
        reason = tr("They are forwarded to %1.").arg(Address::parse(forward).path());
    } else if (m_showsDeadLetters) {
        reason =
            tr("A message comes here when a receiver rejects it, a rule fails on it, or it runs out of deliveries.");
    } else if (description.kind == EntityKind::Topic) {
        reason = tr("A topic holds only scheduled messages. The others are in its subscriptions.");
    } else if (address().isSubscription() && description.rules.empty()) {
        reason = tr("This subscription has no rules, so no message matches it.");
    }
    m_empty->setText(m_showsDeadLetters ? tr("No dead letters") : tr("No messages"), reason);
}

Reply<qint64> MessagesPage::reportCount(const QString& doing, const QString& done)
{
    m_busy = true;
    m_removedByUser = true;
    m_banner->showMessage(State::Info, doing);
    showCounts();
    return whileShown<qint64>([this, done](const Result<qint64>& result) {
        m_busy = false;
        if (result.ok()) {
            m_banner->showMessage(State::Success, done.arg(countOf(result.value(), tr("message"))));
        } else {
            m_removedByUser = false;
            m_banner->showError(result.error());
        }
        m_model->markStale();
        showCounts();
    });
}

void MessagesPage::resubmit(const std::optional<std::vector<qint64>>& sequenceNumbers)
{
    broker().resubmit(m_model->source(), sequenceNumbers, reportCount(tr("Resubmitting…"), tr("Resubmitted %1.")));
}

void MessagesPage::confirmResubmitAll()
{
    confirm(this, tr("Resubmit %1?").arg(countOf(messageCount(), tr("dead letter"))),
            tr("They go back on %1 only. Rules and duplicate detection do not run again.").arg(shortName(address())),
            tr("Resubmit"), [this] { resubmit(std::nullopt); });
}

void MessagesPage::confirmPurge()
{
    const QString what = m_showsDeadLetters ? countOf(messageCount(), tr("dead letter"))
                                            : countOf(entity()->counts.active, tr("message"));
    confirm(
        this, tr("Delete %1 from %2?").arg(what, shortName(address())),
        tr("This cannot be undone. Locked, deferred and scheduled messages stay."), tr("Purge"),
        [this, source = m_model->source()] { broker().purge(source, reportCount(tr("Purging…"), tr("Deleted %1."))); });
}

} // namespace busbar::ui
