#include "tests/ui/messages/message_steps.h"

#include "client/message_tools.h"

#include <Qsci/qsciscintilla.h>
#include <QtWidgets>

#include <zlib.h>

namespace busbar::test {

QByteArray gzipped(const QByteArray& content)
{
    QByteArray input = content;
    QByteArray output(content.size() + 1000, '\0');
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    stream.next_in = reinterpret_cast<Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(output.data());
    stream.avail_out = static_cast<uInt>(output.size());
    deflate(&stream, Z_FINISH);
    output.chop(stream.avail_out);
    deflateEnd(&stream);
    return output;
}

std::vector<Message> numberedMessages(int first, int last)
{
    std::vector<Message> messages;
    for (int number = first; number <= last; ++number) {
        messages.push_back(
            textMessage(QString("m%1").arg(number), QByteArray::number(number), {{"n", qint64(number)}}));
    }
    return messages;
}

Topology ordersTopic(const EntitySettings& topicSettings)
{
    return {{{EntityKind::Topic, {"orders"}, topicSettings},
             {EntityKind::Subscription, {"orders", "audit"}, {}, {{"audited", SqlExpression{"audited = TRUE"}}}},
             {EntityKind::Subscription, {"orders", "billing"}, {}, {{"eu", SqlExpression{"region = 'EU'"}}}}}};
}

void store(const Explorer& explorer, const QString& path, const std::vector<Message>& messages, MessageState state)
{
    std::vector<ReceivedMessage> batch;
    for (const Message& message : messages) {
        batch.push_back({message, {.enqueuedTime = wallTime(), .state = state}});
        if (batch.size() == 500 || &message == &messages.back()) {
            explorer.ask([&](const auto& reply) {
                explorer.broker().messageTools().restore(Address::parse(path), batch, reply);
            });
            batch.clear();
        }
    }
}

void storeDeadLetters(const Explorer& explorer, const QString& path, std::vector<Message> messages,
                      const QString& reason)
{
    for (Message& message : messages) {
        setProperty(message.properties, deadLetterReasonProperty.toString(), reason);
        setProperty(message.properties, deadLetterDescriptionProperty.toString(), QString("The receiver gave up."));
    }
    store(explorer, path + "/$deadletterqueue", messages);
}

std::vector<ReceivedMessage> lockMessages(const Explorer& explorer, int count)
{
    return explorer.ask<std::vector<ReceivedMessage>>(
        [&](const auto& reply) { explorer.broker().receive({"work"}, count, std::chrono::minutes(1), reply); });
}

void consume(const Explorer& explorer, int count)
{
    while (count > 0) {
        std::vector<QUuid> tokens;
        for (const ReceivedMessage& received : lockMessages(explorer, std::min(count, 100))) {
            tokens.push_back(received.stamp.lock->token);
        }
        explorer.ask([&](const auto& reply) { explorer.broker().complete({"work"}, tokens, reply); });
        count -= static_cast<int>(tokens.size());
    }
}

QStringList idsIn(const Explorer& explorer, const QString& path)
{
    QStringList ids;
    for (const ReceivedMessage& received : explorer.peek(path)) {
        ids.append(received.message.messageId.value_or(QString()));
    }
    return ids;
}

QTableView* messageTable(const Explorer& explorer)
{
    return explorer.find<QTableView>("messageTable");
}

QStringList listedIds(const Explorer& explorer)
{
    return columnOf(messageTable(explorer), Column::Id);
}

QStringList facetTitles(const Explorer& explorer)
{
    const auto* tabs = explorer.find<QTabBar>("facets");
    QStringList titles;
    for (int index = 0; index < tabs->count(); ++index) {
        titles.append(tabs->tabText(index).simplified());
    }
    return titles;
}

void clickFacet(const Explorer& explorer, int index)
{
    auto* tabs = explorer.find<QTabBar>("facets");
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
}

QString bodyText(const Explorer& explorer)
{
    return explorer.find<QsciScintilla>("body")->text();
}

QString labelsIn(const Explorer& explorer, const QString& widgetName)
{
    QStringList texts;
    for (const QLabel* label : explorer.find(widgetName)->findChildren<QLabel*>()) {
        texts.append(label->text());
    }
    return texts.join(' ').simplified();
}

QAction* pageAction(const Explorer& explorer, const QString& name)
{
    return explorer.find<ui::Page>()->findChild<QAction*>(name);
}

void runCommand(const Explorer& explorer, const QString& name)
{
    QAction* action = pageAction(explorer, name);
    waitUntil(name + " to be enabled", [action] { return action->isEnabled(); });
    action->trigger();
}

void chooseItem(const Explorer& explorer, const QString& comboName, const QString& text)
{
    auto* combo = explorer.find<QComboBox>(comboName);
    waitUntil(text + " to be offered", [&] { return combo->findText(text) >= 0; });
    while (combo->currentText() != text) {
        QTest::keyClick(combo, combo->findText(text) > combo->currentIndex() ? Qt::Key_Down : Qt::Key_Up);
    }
}

void chooseInMenu(QMenu* menu, const QString& text)
{
    menu->popup({});
    const QList<QAction*> actions = menu->actions();
    const auto found = std::ranges::find(actions, text, &QAction::text);
    if (found == actions.end()) {
        throw Error(ErrorKind::Internal, "The menu does not offer " + text);
    }
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
}

} // namespace busbar::test
