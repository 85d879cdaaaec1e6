#include "ui/activity/requests_view.h"

#include "client/diagnostics.h"
#include "ui/activity/poller.h"
#include "ui/widgets/copy_field.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QToolButton>

namespace busbar::ui {
namespace {

constexpr int mostRequestsShown = 500;

std::vector<TextTable::Cell> requestCells(const HttpRecord& request)
{
    TextTable::Cell status{RequestsView::tr("none"), State::Warning};
    if (request.status > 0) {
        status = {QString::number(request.status), request.status < 400 ? State::Success : State::Error};
    }
    return {{formatTime(request.time), State::Muted},
            status,
            {request.method + ' ' + request.target},
            {RequestsView::tr("%1 ms").arg(formatCount(request.duration.count())), State::Muted}};
}

QString describeRequest(const HttpRecord& request)
{
    const QString answer =
        request.status == 0
            ? RequestsView::tr("The connection ended without an answer.")
            : RequestsView::tr("Answered %1 with %2.").arg(request.status).arg(formatSize(request.responseSize));
    QStringList parts{RequestsView::tr("From %1. %2").arg(request.peer, answer), request.error, curlCommand(request)};
    parts.removeAll(QString());
    return parts.join("\n\n");
}

} // namespace

RequestsView::RequestsView(client::Namespace& broker, QWidget* parent)
    : LiveView(tr("HTTP requests"), parent), m_diagnostics(*broker.diagnostics()),
      m_table(new RowTable<HttpRecord>("requests", tr("HTTP requests"),
                                       {{tr("Time"), 13}, {tr("Status"), 7}, {tr("Request")}, {tr("Took"), 10}},
                                       requestCells)),
      m_details(named(new QPlainTextEdit, "requestDetails", tr("The chosen request"))),
      m_frozen(named(new QCheckBox(tr("Freeze")), "freezeRequests", {})),
      m_copy(textButton("copy", tr("Copy as curl"), tr("Put your key or token in place of %1").arg(maskedSecret))),
      m_poller(new Poller(this, std::chrono::milliseconds(500), [this] { ask(); }))
{
    m_table->setPlaceholderText(
        tr("Calls to the REST, administration and PubSub APIs appear here, with their secrets masked."));
    m_details->setReadOnly(true);
    m_details->setFont(fixedFont());
    m_details->setFrameShape(QFrame::NoFrame);
    m_details->setTabChangesFocus(true);
    m_copy->setObjectName("copyCurl");
    QToolButton* clear = iconButton("eraser", tr("Clear the list"));
    addTool(m_copy);
    addTool(m_frozen);
    addTool(clear);

    auto* columns = new QSplitter;
    columns->setChildrenCollapsible(false);
    columns->addWidget(m_table);
    columns->addWidget(m_details);
    columns->setSizes({560, 480});
    rememberLayout(columns, "requestPanes");
    setContent(columns);
    showSelected();

    connect(m_table, &TextTable::selectionMoved, this, &RequestsView::showSelected);
    connect(m_copy, &QToolButton::clicked, this,
            [this] { copyWithFeedback(curlCommand(*m_table->selected()), m_copy); });
    connect(clear, &QToolButton::clicked, this, [this] { m_table->clear(); });
    connect(m_frozen, &QCheckBox::toggled, m_poller, &Poller::restart);
    connect(&broker, &client::Namespace::connected, this, [this] { // A new run numbers afresh.
        m_table->clear();
        m_newest = 0;
        m_poller->restart();
    });
}

void RequestsView::ask()
{
    if (m_frozen->isChecked()) {
        return;
    }
    m_diagnostics.httpRequests(
        m_newest, m_poller->reply<std::vector<HttpRecord>>([this](const Result<std::vector<HttpRecord>>& result) {
            if (result.ok() && !result.value().empty()) {
                m_newest = result.value().back().id;
                m_table->addNewest(result.value(), mostRequestsShown);
            }
        }));
}

void RequestsView::showSelected()
{
    const HttpRecord* request = m_table->selected();
    m_copy->setEnabled(request != nullptr);
    m_details->setVisible(request != nullptr);
    m_details->setPlainText(request ? describeRequest(*request) : QString());
}

} // namespace busbar::ui
