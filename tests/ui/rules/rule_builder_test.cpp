#include "support/registry.h"
#include "tests/ui/rules/workbench_user.h"

#include <QAction>
#include <QToolButton>

using namespace busbar;
using namespace busbar::test;

namespace {

QString shownIn(const QList<QWidget*>& fields)
{
    QStringList texts;
    for (const QWidget* field : fields) {
        texts.append(field->property(field->inherits("QComboBox") ? "currentText" : "text").toString());
    }
    return texts.join('|');
}

QString verdictsIn(const WorkbenchUser& user)
{
    QStringList words;
    for (const QWidget* mark : user.fields("rowVerdict")) {
        words.append(mark->accessibleDescription().section('\n', 0, 0).section(": ", 1));
    }
    return words.join('|');
}

} // namespace

class RuleBuilderTest : public QObject {
    Q_OBJECT

private slots:
    void buildsTheSupplierSampleWithMouseAndKeyboard()
    {
        Topology fresh = sampleTopology();
        for (EntityDescription& entity : fresh.entities) {
            entity.rules.assign(entity.address.isSubscription() ? 1 : 0, Rule::matchAll());
        }
        const WorkbenchUser user(fresh);
        const auto choose = [&](const QString& subscription) {
            user.press(Qt::Key_K, Qt::ControlModifier);

            user.type(subscription + '\n');

            user.press(Qt::Key_3, Qt::ControlModifier);
        };

        choose("north-mill");
        user.click("addRule");
        user.type("north-mill\nsupplierCode\t\t1");
        user.click("addSet");
        user.type("agreement\tNorth-Mill-EDI");
        user.click("addRule");
        user.type("north-mill-depot\nsupplierCode\t\t2");
        user.click("addSet");
        user.type("agreement\tNorth-Depot-EDI");
        user.clickOffer("$Default");
        user.save();

        choose("harbour-foods");
        user.retype("ruleName", "harbour-foods");
        user.click("addCondition");
        user.type("supplierCode\ti\t4100, 4200"); // The i picks "is one of".
        user.save();

        choose("unrouted");
        user.retype("ruleName", "everyone-else\n supplierCode\ti");
        user.press(Qt::Key_Down);
        user.type("\t1,2,4100,4200");
        QCOMPARE(user.textOf("filterEditor"), "supplierCode NOT IN (1, 2, 4100, 4200)");
        user.press(Qt::Key_S, Qt::ControlModifier);
        waitUntil("the rules to be saved", [&] { return !user.hasUnsavedEdits(); });

        for (const EntityDescription& entity : sampleTopology().entities) {
            QVERIFY2(user.entity(entity.address.path()).description.rules == entity.rules,
                     qPrintable(entity.address.path()));
        }
    }

    void rowsFollowTheText()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        user.retype("filterEditor", "region in ('EU','UK') and (total > 100 or urgent = true) and total % 2 = 0");
        QCOMPARE(shownIn(user.fields("junction")), "All of|Any of");
        QCOMPARE(shownIn(user.fields("rowProperty")), "region|total|urgent");
        QCOMPARE(shownIn(user.fields("rowOperator")), "is one of|>|=");
        QCOMPARE(shownIn(user.fields("rowValue")), "EU, UK|100|true|total % 2 = 0");
        QCOMPARE(shownIn(user.fields("rowType")), "text|number|boolean");

        user.type(" and");
        QVERIFY(!user.find("filterBuilder")->isEnabled());
        user.type(" a is null");
        QVERIFY(user.find("filterBuilder")->isEnabled());

        QTest::mouseClick(user.fields("removeRow").at(1), Qt::LeftButton);
        QCOMPARE(user.textOf("filterEditor"),
                 "region IN ('EU', 'UK') AND urgent = TRUE AND total % 2 = 0 AND a IS NULL");
    }

    void marksEachRowWithItsVerdict()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("north-mill");
        user.retype("filterEditor", "supplierCode = 1 AND (total > 300 OR dock = @dock OR region > 1)");
        QCOMPARE(verdictsIn(user), "true|false|unknown|error");
        user.screenshot("row-verdicts");
        user.clickRow("testProperties", 2, 2);
        user.type("301");
        QCOMPARE(verdictsIn(user), "true|true|unknown|error");
        user.retype("filterEditor", "total >");
        QCOMPARE(verdictsIn(user), "");
    }

    void offersSuggestionsToTheMouse()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        user.click("addCondition");
        const QWidget* field = user.fields("rowProperty").back();
        QVERIFY(field->findChild<QAction*>("suggest")->isVisible());
        user.screenshot("new-row");
        QTest::mouseClick(field->findChild<QToolButton*>(), Qt::LeftButton);
        user.press(Qt::Key_Down);
        user.type("\n\t\tEU");
        QCOMPARE(user.textOf("filterEditor"), "supplierCode IN (4100, 4200) AND region = 'EU'");
    }

    void buildsNestedGroups()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        user.click("addGroup");
        user.type("total\t>\t200\nregion\t\tEU");
        QCOMPARE(user.textOf("filterEditor"), "supplierCode IN (4100, 4200) AND (total > 200 OR region = 'EU')");
        user.click("addSet");
        user.type("tier\tgold");
        user.click("addRemove");
        user.type("region");
        QCOMPARE(user.textOf("actionEditor"), "SET tier = 'gold'; REMOVE region");

        QTest::keyClicks(user.fields("junction").at(1), "None");
        QCOMPARE(user.textOf("filterEditor"), "supplierCode IN (4100, 4200) AND NOT (total > 200 OR region = 'EU')");
        user.click("removeGroup");
        QCOMPARE(user.textOf("filterEditor"), "supplierCode IN (4100, 4200)");
    }

    void takesAValuesTypeFromTheTrafficUntilTheUserChooses()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        user.click("removeRow");
        QCOMPARE(user.textOf("filterEditor"), "1=1");
        user.click("addCondition");
        user.type("region\t\t7");
        QCOMPARE(user.textOf("filterEditor"), "region = '7'");
        user.type("\tn");
        QCOMPARE(user.textOf("filterEditor"), "region = 7");
    }

    void anUnfinishedRowCannotBeSaved()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        const std::vector<Rule> before = user.savedRules("harbour-foods");
        user.click("addCondition");
        user.type("total\t>\tlots");
        QVERIFY(user.textOf("findings").contains("'lots' is not a number"));
        user.screenshot("unfinished");
        user.click("saveRules");
        QVERIFY(user.textOf("banner").contains("'lots' is not a number"));
        QVERIFY(user.savedRules("harbour-foods") == before);
    }
};

BUSBAR_TEST(RuleBuilderTest);
#include "rule_builder_test.moc"
