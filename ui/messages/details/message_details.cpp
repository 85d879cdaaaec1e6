#include "ui/messages/details/message_details.h"

#include "client/pubsub/calls.h"
#include "model/blob.h"
#include "ui/messages/details/body_view.h"
#include "ui/messages/message_text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/property_model.h"
#include "ui/widgets/property_table.h"

#include <QAction>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace busbar::ui {

MessageDetails::MessageDetails(client::Namespace& broker, QWidget* parent)
    : QWidget(parent), m_broker(broker), m_notice(new Banner), m_body(new BodyView(tr("Body"))),
      m_tabs(named(new QTabWidget, "propertyTabs", tr("Kinds of property"))),
      m_properties(new PropertyTable(PropertyTable::Mode::ReadOnly)),
      m_system(new PropertyTable(PropertyTable::Mode::ReadOnly))
{
    m_notice->setObjectName("messageNotice");
    named(m_system, "systemProperties", tr("System properties"));
    for (PropertyTable* table : {m_properties, m_system}) {
        table->setFrameShape(QFrame::NoFrame);
        table->setColumnWidth(PropertyModel::Name, fontMetrics().horizontalAdvance("DeadLetterErrorDescription") + 18);
    }
    offerColumns(m_properties, {});
    offerColumns(m_system, systemPrefix.toString());
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(m_properties, tr("Properties"));
    m_tabs->addTab(m_system, tr("System"));
    m_body->setBarHeight(m_tabs->tabBar()->sizeHint().height() - 1);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_body);
    splitter->addWidget(m_tabs);
    splitter->setSizes({1120, 1000});
    rememberLayout(splitter, "messageDetails");

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_notice);
    layout->addWidget(splitter, 1);
}

void MessageDetails::offerColumns(PropertyTable* table, const QString& prefix)
{
    auto* action = new QAction(tr("Show as a column"), table);
    table->addAction(action);
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(action, &QAction::triggered, this, [this, table, prefix] {
        if (const QModelIndex name = table->currentIndex().siblingAtColumn(PropertyModel::Name); name.isValid()) {
            emit columnRequested(prefix + name.data(Qt::EditRole).toString());
        }
    });
}

void MessageDetails::setMessage(const Address& source, const BrowsedMessage& browsed)
{
    const std::optional<BrowsedMessage> before = std::exchange(m_shown, browsed);
    const auto& [message, stamp] = browsed.received;
    m_source = source;
    setEnabled(true);
    const bool isOther = std::exchange(m_gone, false) || !before ||
                         before->received.stamp.sequenceNumber != stamp.sequenceNumber ||
                         before->received.stamp.enqueuedTime != stamp.enqueuedTime;
    if (isOther) {
        ++m_turn;
        showReason();
        showBody();
    } else {
        m_shown->received.message.body = before->received.message.body;
        m_shown->bodyCut = before->bodyCut;
    }
    if (isOther || before->received.message.properties != message.properties) {
        m_properties->setProperties(message.properties);
        m_tabs->setTabText(0, tr("Properties  %1").arg(message.properties.size()));
    }
    if (const Properties system = systemProperties(browsed); isOther || system != systemProperties(*before)) {
        m_system->setProperties(system);
    }
}

void MessageDetails::clear()
{
    ++m_turn;
    m_shown.reset();
    setEnabled(false);
}

void MessageDetails::markGone()
{
    if (m_shown && !std::exchange(m_gone, true)) {
        m_notice->showMessage(State::Info,
                              tr("Message %1 is no longer here.").arg(m_shown->received.stamp.sequenceNumber));
    }
}

template <typename T>
Reply<T> MessageDetails::forThisMessage(std::function<void(const T&)> take)
{
    m_fetching = true;
    return {this, [this, turn = m_turn, take = std::move(take)](const Result<T>& result) {
                m_fetching = false;
                if (turn == m_turn && result.ok()) {
                    take(result.value());
                } else if (turn == m_turn) {
                    m_body->showProblem(result.error());
                } else if (m_shown) {
                    showBody();
                }
            }};
}

void MessageDetails::showBody()
{
    const qint64 number = m_shown->received.stamp.sequenceNumber;
    if (m_shown->bodyCut) {
        const auto take = [this, number](const std::vector<ReceivedMessage>& found) {
            if (found.empty() || found.front().stamp.sequenceNumber != number) {
                m_body->showNothing(tr("The message left before its body was read."));
                return;
            }
            m_shown->received.message.body = found.front().message.body;
            m_shown->bodyCut = false;
            showBody();
            emit completed();
        };
        m_body->showNothing(tr("Reading %1…").arg(formatSize(m_shown->bodySize)));
        if (!m_fetching) {
            m_broker.peek(m_source, number, 1, forThisMessage<std::vector<ReceivedMessage>>(take));
        }
        return;
    }

    const Message& message = m_shown->received.message;
    m_body->setBody(message.body, QString("message-%1").arg(number));
    if (const auto blob = m_broker.control() && !m_fetching ? claimedBlob(message) : std::nullopt) {
        client::readBlob(*m_broker.control(), *blob, forThisMessage<QByteArray>([this](const QByteArray& content) {
            m_body->addContent(tr("Claimed blob"), content);
        }));
    }
}

void MessageDetails::showReason()
{
    const Message& message = m_shown->received.message;
    QStringList parts{propertyText(message, deadLetterReasonProperty).simplified().left(200),
                      propertyText(message, deadLetterDescriptionProperty).simplified().left(400)};
    parts.removeAll(QString());
    if (parts.isEmpty()) {
        m_notice->dismiss();
    } else {
        m_notice->showMessage(State::Warning, parts.join(": "));
    }
}

} // namespace busbar::ui
