#include "ui/messages/sessions/sessions_page.h"

#include "client/message_tools.h"
#include "ui/messages/command_bar.h"
#include "ui/messages/details/body_view.h"
#include "ui/messages/sessions/session_model.h"
#include "ui/messages/table/column_menu.h"
#include "ui/messages/table/message_model.h"
#include "ui/messages/table/message_table.h"
#include "ui/theme/icons.h"
#include "ui/widgets/availability.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"
#include "ui/widgets/search_field.h"

#include <QHeaderView>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>

namespace busbar::ui {
namespace {

constexpr int mostSessions = 200;

/// The text that sorts just before all ids that start with `start`.
std::optional<QString> justBefore(const QString& start)
{
    if (start.isEmpty()) {
        return std::nullopt;
    }
    return start.chopped(1) + QChar(start.back().unicode() - 1) + QChar(QChar::ReplacementCharacter);
}

} // namespace

SessionsPage::SessionsPage(client::Namespace& broker, Catalog& catalog, QWidget* parent)
    : Page(broker, catalog, parent), m_sessions(new SessionModel(this)), m_messages(new MessageModel(broker, this)),
      m_table(named(new QTableView, "sessionTable", tr("Sessions"))), m_state(new BodyView(tr("State"))),
      m_start(named(new SearchField, "sessionSearch", tr("Start of a session id"))), m_bar(new CommandBar),
      m_empty(new EmptyState("layers")), m_content(new QStackedWidget), m_banner(new Banner),
      m_release(addCommand("releaseSession", "lock-open", tr("Release the lock…"), &SessionsPage::release)),
      m_open(addCommand("openSessionMessages", "mail", tr("Open its messages"), &SessionsPage::openMessages)),
      m_clearState(addCommand("clearSessionState", "eraser", tr("Clear the state…"), &SessionsPage::clearState))
{
    m_release->setToolTip(tr("Take the session from the receiver that holds it"));
    m_open->setToolTip(tr("List them on the Messages tab, to read or act on them (Enter)"));
    m_clearState->setToolTip(tr("Delete what its receiver has stored with the session"));
    m_banner->setObjectName("sessionsBanner");
    m_empty->setObjectName("noSessions");
    m_start->setPlaceholderText(tr("Start of a session id"));
    m_start->setToolTip(tr("Find a session (Ctrl+Shift+F)"));
    m_start->setFixedWidth(fontMetrics().averageCharWidth() * 32);
    m_bar->layout()->addWidget(m_start);
    m_content->addWidget(makeContent());
    m_content->addWidget(m_empty);

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_bar);
    layout->addWidget(separatorLine());
    layout->addWidget(m_content, 1);
    layout->addWidget(m_banner);

    m_poll.setSingleShot(true);
    m_poll.setInterval(std::chrono::milliseconds(500));
    connect(&m_poll, &QTimer::timeout, this, [this] {
        if (isVisible()) {
            read();
        }
    });
    connect(m_start, &SearchField::searchRequested, this, &SessionsPage::read);
    connect(m_start, &SearchField::resultsRequested, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_table, &QTableView::activated, m_open, &QAction::trigger);
    connect(&broker, &client::Namespace::capabilitiesChanged, this, &SessionsPage::enableCommands);
    // Queued, since the selection also changes in the middle of the model's updates.
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &SessionsPage::showChosen,
            Qt::QueuedConnection);
    new QShortcut(tr("Ctrl+Shift+F"), this, m_start, qOverload<>(&QWidget::setFocus));
}

QAction* SessionsPage::addCommand(const QString& name, const QString& iconName, const QString& text,
                                  void (SessionsPage::*run)())
{
    auto* action = new QAction(icon(iconName), text, this);
    action->setObjectName(name);
    connect(action, &QAction::triggered, this, run);
    m_bar->addButton(action);
    m_table->addAction(action);
    return action;
}

QWidget* SessionsPage::makeContent()
{
    m_table->setModel(m_sessions);
    styleTable(m_table);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_table->setColumnWidth(SessionModel::Id, fontMetrics().averageCharWidth() * 40);
    m_table->setColumnWidth(SessionModel::LockedUntil, fontMetrics().horizontalAdvance("2000-00-00 00:00") + 16);
    m_table->horizontalHeader()->setStretchLastSection(true);
    rememberLayout(m_table->horizontalHeader(), "sessionColumns");

    auto* messages = named(new MessageTable(*m_messages), "sessionMessages", tr("The session's messages"));
    new ColumnMenu(*messages, *m_messages);
    connect(messages, &QTableView::activated, m_open, &QAction::trigger);
    m_state->setBarHeight(fontMetrics().height() + 16);

    auto* below = new QSplitter;
    below->addWidget(messages);
    below->addWidget(m_state);
    below->setSizes({2100, 1000});
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_table);
    splitter->addWidget(below);
    splitter->setSizes({1000, 1000});
    for (const auto& [pane, key] : {std::pair{below, "sessionDetails"}, {splitter, "sessions"}}) {
        pane->setChildrenCollapsible(false);
        rememberLayout(pane, key);
    }
    return splitter;
}

void SessionsPage::load()
{
    m_banner->dismiss();
    m_start->clear();
    m_shown.reset();
    m_reading = false;
    showSessions({});
    read();
}

void SessionsPage::follow(const CatalogChange& change)
{
    if (m_shown && isVisible() && change.touches(address())) {
        m_messages->markStale();
    }
}

void SessionsPage::showEvent(QShowEvent*)
{
    if (m_shown) {
        m_messages->refresh();
    }
    read();
}

void SessionsPage::read()
{
    if (const QString why = broker().whyNot(client::Capability::Sessions); !why.isEmpty()) {
        m_empty->setText(tr("Sessions cannot be listed here"), why);
        return;
    }
    if (!entity() || std::exchange(m_reading, true)) {
        return;
    }
    const auto take = [this](const Result<std::vector<SessionInfo>>& result) {
        m_reading = false;
        m_poll.start();
        showSessions(result.ok() ? result.value() : std::vector<SessionInfo>());
        if (!result.ok()) {
            m_empty->setText(tr("Cannot read the sessions"), result.error().message());
        }
    };
    broker().messageTools().sessions(address(), justBefore(m_start->text().trimmed()), mostSessions,
                                     whileShown<std::vector<SessionInfo>>(take));
}

void SessionsPage::showSessions(const std::vector<SessionInfo>& sessions)
{
    const QString start = m_start->text().trimmed();
    std::vector<SessionInfo> matching = sessions;
    std::erase_if(matching, [&start](const SessionInfo& session) { return !session.id.startsWith(start); });
    m_sessions->setSessions(matching);
    if (!chosen() && !matching.empty()) {
        m_table->selectRow(0);
    }

    const auto held =
        std::ranges::count_if(matching, [](const SessionInfo& session) { return session.lockedUntil.has_value(); });
    m_bar->setSummary(matching.size() == mostSessions
                          ? tr("The first %1; search for others").arg(mostSessions)
                          : tr("%1 · %2 held").arg(countOf(std::ssize(matching), tr("session"))).arg(held));
    m_empty->setText(start.isEmpty() ? tr("No sessions") : tr("No session's id starts like that"),
                     tr("A session is listed while it has messages, a state or a receiver."));
    m_content->setCurrentIndex(matching.empty() ? 1 : 0);
    showChosen();
}

const SessionInfo* SessionsPage::chosen() const
{
    const QModelIndexList rows = m_table->selectionModel()->selectedRows();
    return rows.isEmpty() ? nullptr : &m_sessions->sessions().at(rows.front().row());
}

void SessionsPage::showChosen()
{
    enableCommands();
    const SessionInfo* session = chosen();
    if (!session || !entity()) {
        return;
    }
    const std::optional<SessionInfo> before = std::exchange(m_shown, *session);
    const bool isOther = !before || before->id != session->id;
    if (isOther) {
        m_messages->setSource(address(), {.sessionId = session->id});
    }
    if (isOther || before->stateUpdatedAt != session->stateUpdatedAt) {
        readState(*session);
    }
}

void SessionsPage::readState(const SessionInfo& session)
{
    m_state->showNothing(session.stateUpdatedAt ? QString() : tr("This session has no state."));
    const auto take = [this, id = session.id](const Result<SessionInfo>& result) {
        if (!m_shown || m_shown->id != id) {
            return;
        }
        if (!result.ok()) {
            m_state->showProblem(result.error());
        } else if (result.value().state) {
            m_state->setBody(Body::fromData(*result.value().state), "session-state");
        }
    };
    if (session.stateUpdatedAt) {
        broker().messageTools().session(address(), session.id, whileShown<SessionInfo>(take));
    }
}

void SessionsPage::enableCommands()
{
    const SessionInfo* session = chosen();
    const QString readOnly = broker().whyNot(client::Capability::Write);
    m_open->setEnabled(session != nullptr);
    allow(m_release, session && session->lockedUntil, readOnly);
    allow(m_clearState, session && session->stateUpdatedAt, readOnly);
}

void SessionsPage::openMessages()
{
    emit goToRequested({address(), Tab::Messages, "session:" + chosen()->id});
}

void SessionsPage::release()
{
    const SessionInfo session = *chosen();
    confirm(this, tr("Take session %1 from %2?").arg(session.id, session.holder),
            tr("That receiver loses the lock, and can no longer settle its messages. They go to the next receiver, "
               "without counting a delivery."),
            tr("Release"), [this, source = address(), id = session.id] {
                broker().messageTools().releaseSession(source, id, report(tr("Released session %1.").arg(id)));
            });
}

void SessionsPage::clearState()
{
    const QString id = chosen()->id;
    confirm(this, tr("Clear the state of session %1?").arg(id), tr("This cannot be undone. Its messages stay."),
            tr("Clear"), [this, source = address(), id] {
                broker().messageTools().setSessionState(source, id, std::nullopt,
                                                        report(tr("Cleared the state of session %1.").arg(id)));
            });
}

Reply<> SessionsPage::report(const QString& done)
{
    return whileShown<Done>([this, done](const Result<>& result) {
        m_banner->showMessage(result.ok() ? State::Success : State::Error,
                              result.ok() ? done : result.error().message());
        read();
    });
}

} // namespace busbar::ui
