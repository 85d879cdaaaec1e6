#include "tests/ui/rules/workbench_user.h"

#include "ui/rules/finding_list.h"
#include "ui/rules/rules_page.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/code_editor.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QTabBar>
#include <QToolButton>

namespace busbar::test {

QString ordersSubscription(const QString& name)
{
    return Address{ordersTopic, name}.path();
}

Message purchaseOrder(const Value& supplierCode, const QString& region, double total)
{
    return {.properties = {{"supplierCode", supplierCode}, {"region", region}, {"total", total}}};
}

Topology manySuppliers(int count)
{
    Topology topology{{{EntityKind::Topic, {ordersTopic}}}};
    for (int code = 1; code <= count; ++code) {
        const QString name = QString("supplier-%1").arg(code, 3, 10, QChar('0'));
        const QStringList filters{QString("supplierCode = %1").arg(code),
                                  QString("supplierCode IN (%1, %2)").arg(code).arg(code + 1000),
                                  QString("supplierCode = %1 AND region LIKE 'E%' AND total > 100").arg(code)};
        topology.entities.push_back(
            {EntityKind::Subscription, {ordersTopic, name}, {}, {{"orders", SqlExpression{filters[code % 3]}}}});
    }
    return topology;
}

void WorkbenchUser::openRules(const QString& subscription) const
{
    goTo(ordersSubscription(subscription), ui::Tab::Rules);
}

void WorkbenchUser::openRouting() const
{
    goTo(ordersTopic, ui::Tab::Routing);
}

void WorkbenchUser::sendOrdersAndOpen(const QString& subscription) const
{
    std::vector<Message> orders;
    for (const qint64 code : {1, 2, 4100, 4200, 77, 1, 4100, 2, 77, 4100}) {
        orders.push_back(
            purchaseOrder(code, code == 4100 ? "UK" : "EU", 40.0 * static_cast<double>(orders.size() + 1)));
    }
    orders.push_back({.subject = "no supplier", .properties = {{"region", QString("US")}}});
    orders.push_back(purchaseOrder(qint64{1}));
    send(ordersTopic, orders);
    if (subscription.isEmpty()) {
        openRouting();
    } else {
        openRules(subscription);
    }
    waitForText("testOrigin", "#12");
}

QWidget* WorkbenchUser::keyTarget() const
{
    QCoreApplication::processEvents();
    if (QWidget* popup = QApplication::activePopupWidget()) {
        return popup;
    }
    // Off screen, nothing gives the window its focus back when a popup or a dialog closes.
    QWidget* front = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window();
    if (QApplication::activeWindow() != front) {
        front->activateWindow();
        waitUntil("the window to be active", [front] { return QApplication::activeWindow() == front; });
    }
    return front->focusWidget() ? front->focusWidget() : front;
}

void WorkbenchUser::type(const QString& keys) const
{
    for (const QChar key : keys) {
        if (key == '\t' || key == '\n') {
            press(key == '\t' ? Qt::Key_Tab : Qt::Key_Return);
        } else {
            QTest::keyClick(keyTarget(), key.toLatin1());
        }
    }
}

void WorkbenchUser::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const
{
    QTest::keyClick(keyTarget(), key, modifiers);
    QCoreApplication::processEvents();
}

void WorkbenchUser::closePopup() const
{
    if (QApplication::activePopupWidget()) {
        press(Qt::Key_Escape);
    }
}

void WorkbenchUser::click(const QString& buttonName) const
{
    closePopup();
    Explorer::click(buttonName);
}

void WorkbenchUser::focus(const QString& widgetName) const
{
    QWidget* widget = find(widgetName);
    closePopup();
    const auto* area = qobject_cast<QAbstractScrollArea*>(widget);
    QTest::mouseClick(area ? area->viewport() : widget, Qt::LeftButton);
    waitUntil(widgetName + " to have the focus", [&] { return keyTarget() == widget; });
}

void WorkbenchUser::retype(const QString& widgetName, const QString& keys) const
{
    focus(widgetName);
    press(Qt::Key_A, Qt::ControlModifier);
    press(Qt::Key_Backspace);
    type(keys);
}

void WorkbenchUser::clickRow(const QString& viewName, int row, int column) const
{
    closePopup();
    auto* view = find<QAbstractItemView>(viewName);
    waitUntil("a row of " + viewName, [&] { return view->model()->rowCount() > row; });
    const QModelIndex index = view->model()->index(row, column);
    view->scrollTo(index);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(index).center());
}

void WorkbenchUser::clickTab(const QString& tabsName, int tab) const
{
    QWidget* tabs = find(tabsName);
    auto* bar = tabs->inherits("QTabBar") ? qobject_cast<QTabBar*>(tabs) : tabs->findChild<QTabBar*>();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
}

QString WorkbenchUser::textOf(const QString& widgetName) const
{
    QWidget* widget = find(widgetName);
    QStringList lines;
    if (const auto* editor = qobject_cast<ui::CodeEditor*>(widget)) {
        lines.append(editor->text());
    } else if (const auto* banner = qobject_cast<ui::Banner*>(widget)) {
        lines.append(banner->text());
    } else if (const auto* findings = qobject_cast<ui::FindingList*>(widget)) {
        std::ranges::transform(findings->advice(), std::back_inserter(lines), &ui::Advice::text);
    } else if (const auto* view = qobject_cast<QAbstractItemView*>(widget)) {
        for (int row = 0; row < view->model()->rowCount(); ++row) {
            lines.append(view->model()->index(row, 0).data().toString().replace('\n', " | "));
        }
    } else {
        lines.append(widget->property("text").toString());
    }
    return lines.join('\n');
}

void WorkbenchUser::waitForText(const QString& widgetName, const QString& part) const
{
    if (!QTest::qWaitFor([&] { return textOf(widgetName).contains(part); }, uiTimeout)) {
        throw Error(ErrorKind::Timeout, QString("%1 lacks '%2'. It has: %3").arg(widgetName, part, textOf(widgetName)));
    }
}

void WorkbenchUser::clickOffer(const QString& labelPart) const
{
    QToolButton* found = nullptr;
    waitUntil("the offer " + labelPart, [&] {
        const auto offers = find("findings")->findChildren<QToolButton*>();
        const auto match = std::ranges::find_if(offers, [&](const QToolButton* offer) {
            return offer->isVisible() && offer->isEnabled() && offer->text().contains(labelPart);
        });
        found = match == offers.end() ? nullptr : *match;
        return found != nullptr;
    });
    QTest::mouseClick(found, Qt::LeftButton);
}

QList<QWidget*> WorkbenchUser::fields(const QString& name) const
{
    QCoreApplication::processEvents(); // Lays out new rows.
    QList<QWidget*> found = window().findChildren<QWidget*>(name);
    found.removeIf([](const QWidget* field) { return !field->isVisible(); });
    std::ranges::sort(found, {}, [](const QWidget* field) { return field->mapToGlobal(QPoint()).y(); });
    return found;
}

bool WorkbenchUser::hasUnsavedEdits() const
{
    return window().findChild<ui::RulesPage*>()->hasUnsavedEdits();
}

void WorkbenchUser::save() const
{
    click("saveRules");
    waitUntil("the rules to be saved", [this] { return !hasUnsavedEdits(); });
}

std::vector<Rule> WorkbenchUser::savedRules(const QString& subscription) const
{
    return entity(ordersSubscription(subscription)).description.rules;
}

void WorkbenchUser::setRulesElsewhere(const QString& subscription, const std::vector<Rule>& rules) const
{
    const Address address{ordersTopic, subscription};
    const auto saved = ask<EntityInfo>([&](const auto& reply) { broker().setRules(address, rules, reply); });
    waitUntil("the window to hear of it", [&] { return catalog().find(address)->description == saved.description; });
}

} // namespace busbar::test
