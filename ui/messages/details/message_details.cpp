#include "ui/messages/details/message_details.h"

#include "client/message_tools.h"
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
namespace {

constexpr qint64 largestFetchedUnasked = 4 * 1024 * 1024;
constexpr qint64 startOfALargeBody = 1024 * 1024;

} // namespace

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
        rememberLayout(table->horizontalHeader(), table->objectName() + "Columns");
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

    connect(m_body, &BodyView::wholeRequested, this, [this] { whenWhole([] {}); });
    connect(m_body, &BodyView::wholeRequestedToSave, this, [this] { whenWhole([this] { m_body->saveAsSent(); }); });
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
        m_whenWhole = {};
        m_hasStart = false;
        showReason();
        showBody();
    } else {
        m_shown->received.message.body = before->received.message.body;
        m_shown->bodyCut = before->bodyCut;
    }
    if (isOther || before->received.message.properties != message.properties) {
        m_properties->setProperties(message.properties);
        m_tabs->setTabText(0, message.properties.empty() ? tr("Properties")
                                                         : tr("Properties  %1").arg(message.properties.size()));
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
                    m_whenWhole = {};
                    m_body->showProblem(result.error());
                } else if (m_shown) {
                    showBody();
                }
            }};
}

void MessageDetails::whenWhole(std::function<void()> then)
{
    if (m_shown->bodyCut) {
        m_whenWhole = std::move(then);
        showBody();
    } else {
        then();
    }
}

/// Each fetch ends here again.
void MessageDetails::showBody()
{
    if (!m_shown->bodyCut) {
        showWholeBody();
    } else if (m_shown->bodySize <= largestFetchedUnasked) {
        m_body->showNothing(tr("Reading %1…").arg(formatSize(m_shown->bodySize)));
        fetchWhole();
    } else {
        m_body->setStart(m_shown->received.message.body, m_shown->bodySize);
        if (m_whenWhole) {
            m_body->showReading();
            fetchWhole();
        } else if (!m_hasStart) {
            fetchStart();
        }
    }
}

void MessageDetails::showWholeBody()
{
    const Message& message = m_shown->received.message;
    m_body->setBody(message.body, QString("message-%1").arg(m_shown->received.stamp.sequenceNumber));
    if (const auto blob = m_broker.control() && !m_fetching ? claimedBlob(message) : std::nullopt) {
        client::readBlob(*m_broker.control(), *blob, forThisMessage<QByteArray>([this](const QByteArray& content) {
            m_body->addContent(tr("Claimed blob"), content);
        }));
    }
    if (m_whenWhole) {
        std::exchange(m_whenWhole, {})();
    }
}

void MessageDetails::fetchStart()
{
    const auto take = [this](const BrowsePage& page) {
        if (takeBody(page.messages.empty() ? nullptr : &page.messages.front().received)) {
            m_hasStart = true;
            showBody();
        }
    };
    if (!m_fetching) {
        m_broker.messageTools().browse(m_source, {0, m_shown->received.stamp.sequenceNumber, 1, startOfALargeBody},
                                       forThisMessage<BrowsePage>(take));
    }
}

void MessageDetails::fetchWhole()
{
    const auto take = [this](const std::vector<ReceivedMessage>& found) {
        if (takeBody(found.empty() ? nullptr : &found.front())) {
            m_shown->bodyCut = false;
            showBody();
        }
    };
    if (!m_fetching) {
        m_broker.peek(m_source, m_shown->received.stamp.sequenceNumber, 1,
                      forThisMessage<std::vector<ReceivedMessage>>(take));
    }
}

/// The broker answers with the next message if this one has left.
bool MessageDetails::takeBody(const ReceivedMessage* found)
{
    if (!found || found->stamp.sequenceNumber != m_shown->received.stamp.sequenceNumber) {
        m_body->showNothing(tr("The message left before its body was read."));
        return false;
    }
    m_shown->received.message.body = found->message.body;
    return true;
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
