#pragma once

#include "tests/ui/steps.h"
#include "ui/messages/table/message_model.h"

#include <QMenu>
#include <QTableView>

/// What the tests of the message pages share.
namespace busbar::test {

using Column = ui::MessageModel::Column;

QByteArray gzipped(const QByteArray& content);

/// With the ids `m1`, `m2` and so on, their number as the body, and as the property `n`.
std::vector<Message> numberedMessages(int first, int last);

/// The topic `orders`, whose subscription `billing` takes `region = 'EU'` and `audit` takes `audited = TRUE`.
Topology ordersTopic(const EntitySettings& topicSettings = {});
inline const QString billing = "orders/subscriptions/billing";

/// Puts messages straight into an entity, or into its dead letters.
void store(const Explorer& explorer, const QString& path, const std::vector<Message>& messages,
           MessageState state = MessageState::Active);
void storeDeadLetters(const Explorer& explorer, const QString& path, std::vector<Message> messages,
                      const QString& reason);

std::vector<ReceivedMessage> lockMessages(const Explorer& explorer, int count); ///< Of `work`.
void consume(const Explorer& explorer, int count);
QStringList idsIn(const Explorer& explorer, const QString& path);

QTableView* messageTable(const Explorer& explorer);
QStringList listedIds(const Explorer& explorer);
QStringList facetTitles(const Explorer& explorer);
void clickFacet(const Explorer& explorer, int index);
QString bodyText(const Explorer& explorer);
QString labelsIn(const Explorer& explorer, const QString& widgetName); ///< Joined by spaces.

QAction* pageAction(const Explorer& explorer, const QString& name); ///< Of the page in front.
void runCommand(const Explorer& explorer, const QString& name);     ///< Waits until it is enabled.

void chooseItem(const Explorer& explorer, const QString& comboName, const QString& text);
void chooseInMenu(QMenu* menu, const QString& text);

} // namespace busbar::test
