#pragma once

#include "tests/ui/explorer.h"

namespace busbar::test {

inline const QString ordersTopic = "purchase-orders";

QString ordersSubscription(const QString& name);
Message purchaseOrder(const Value& supplierCode, const QString& region = "EU", double total = 250);

/// `count` subscriptions of the orders topic, each with a rule of its own on `supplierCode`.
Topology manySuppliers(int count);

/// The explorer, with what a user does and sees on the Rules and Routing tabs.
class WorkbenchUser : public Explorer {
public:
    explicit WorkbenchUser(const Topology& topology = sampleTopology()) : Explorer(topology) {}

    void openRules(const QString& subscription) const;
    void openRouting() const;

    /// Sends a dozen orders, the last of them for supplier 1, and opens the tab once it has them.
    void sendOrdersAndOpen(const QString& subscription = {}) const;

    /// Keys go wherever the focus is. `\t` is Tab and `\n` is Enter.
    void type(const QString& keys) const;
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
    QWidget* keyTarget() const;

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it first closes the editor's popup.
    void click(const QString& buttonName) const;
    void focus(const QString& widgetName) const; ///< With a click.
    void retype(const QString& widgetName, const QString& keys) const;
    void clickRow(const QString& viewName, int row, int column = 0) const;
    void clickTab(const QString& tabsName, int tab) const;

    /// The text of a label, a field or an editor; the rows of a list; or the findings. One line for each.
    QString textOf(const QString& widgetName) const;
    void waitForText(const QString& widgetName, const QString& part) const;
    void clickOffer(const QString& labelPart) const; ///< A finding's button.

    /// The builder's fields of that name, from the top.
    QList<QWidget*> fields(const QString& name) const;

    bool hasUnsavedEdits() const;
    void save() const;

    std::vector<Rule> savedRules(const QString& subscription) const;
    void setRulesElsewhere(const QString& subscription, const std::vector<Rule>& rules) const;

private:
    /// As a real click would, which Qt Test's does not.
    void closePopup() const;
};

} // namespace busbar::test
