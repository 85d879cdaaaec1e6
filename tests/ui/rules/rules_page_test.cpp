#include "support/registry.h"
#include "tests/ui/rules/workbench_user.h"
#include "ui/rules/editor/rule_text.h"
#include "ui/widgets/empty_state.h"

#include <QApplication>

using namespace busbar;
using namespace busbar::test;
using ui::RuleText;

namespace {

QString underlined(const RuleText& editor, int indicator)
{
    const QByteArray bytes = editor.text().toUtf8();
    QByteArray marked;
    for (long position = 0; position < bytes.size(); ++position) {
        if (editor.SendScintilla(RuleText::SCI_INDICATORVALUEAT, indicator, position) != 0) {
            marked += bytes.at(position);
        }
    }
    return QString::fromUtf8(marked);
}

} // namespace

class RulesPageTest : public QObject {
    Q_OBJECT

private slots:
    void aSavedEditChangesTheRouting()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        QVERIFY(!user.hasUnsavedEdits());
        user.retype("filterEditor", "supplierCode = 9");
        user.retype("actionEditor", "SET tier = 'gold'");
        user.save();

        user.send(ordersTopic, {purchaseOrder(qint64{4100}), purchaseOrder(qint64{9})});
        const std::vector<ReceivedMessage> received = user.peek(ordersSubscription("harbour-foods"));
        QCOMPARE(received.size(), 1U);
        QCOMPARE(toText(*findProperty(received[0].message.properties, u"tier", Qt::CaseSensitive)), "gold");
    }

    void addsRenamesAndDeletesRulesInOneSave()
    {
        const WorkbenchUser user;
        user.openRules("north-mill");
        user.click("removeRule");
        user.retype("ruleName", "depot");
        user.click("addRule");
        user.type("urgent");
        user.retype("filterEditor", "urgent = TRUE");
        QCOMPARE(user.textOf("ruleList"), "depot\nurgent");
        QCOMPARE(user.savedRules("north-mill").front().name, "north-mill");

        user.save();
        const std::vector<Rule> expected{
            {"depot", SqlExpression{"supplierCode = 2"}, SqlExpression{"SET agreement = 'North-Depot-EDI'"}},
            {"urgent", SqlExpression{"urgent = TRUE"}}};
        QVERIFY(user.savedRules("north-mill") == expected);
    }

    void addsTheCatchAllAndDuplicatesRules()
    {
        const WorkbenchUser user;
        user.openRules("unrouted");
        user.trigger("addCatchAllRule");
        QVERIFY(user.textOf("filterEditor").endsWith("OR supplierCode IS NULL"));
        user.trigger("duplicateRule");
        user.trigger("deleteRule");
        user.click("bannerOffer"); // Keep it.
        user.trigger("addCorrelationRule");
        QVERIFY(user.find("correlationForm"));
        QCOMPARE(user.textOf("ruleList"), "everyone-else\ncatch-all\ncatch-all-2\nrule");
    }

    void saysThatASubscriptionWithoutRulesGetsNothing()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        user.click("removeRule");
        QVERIFY(user.find<ui::EmptyState>());
        user.screenshot("no-rules");
        user.save();
        QVERIFY(user.savedRules("harbour-foods").empty());
    }

    void highlightsAndUnderlinesAsTheUserTypes()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        auto* editor = user.find<RuleText>("filterEditor");
        editor->setText("city = 'Åre 🏔' AND a.b = 1"); // Bytes and UTF-16 units differ before the error.
        QVERIFY(underlined(*editor, RuleText::ErrorIndicator).endsWith('b'));
        const auto styleAt = [editor](const char* word) {
            editor->repaint();
            return editor->SendScintilla(RuleText::SCI_GETSTYLEAT,
                                         static_cast<long>(editor->text().toUtf8().indexOf(word)));
        };
        QCOMPARE(QSet({styleAt("city"), styleAt("'"), styleAt("AND"), styleAt("1"), styleAt("=")}).size(), 5);

        user.retype("filterEditor", "a = 1 AND");
        QCOMPARE(underlined(*editor, RuleText::ErrorIndicator), "AND");
        user.type(" b = 2");
        QCOMPARE(underlined(*editor, RuleText::ErrorIndicator), "");
    }

    void refusesToSaveABrokenRuleAndShowsIt()
    {
        const WorkbenchUser user;
        const std::vector<Rule> before = user.savedRules("north-mill");
        user.openRules("north-mill");
        user.retype("filterEditor", "sys.Nonsense = 1");
        user.clickRow("ruleList", 1);
        user.click("saveRules");
        QVERIFY(user.textOf("banner").contains("Nonsense"));
        QCOMPARE(user.textOf("filterEditor"), "sys.Nonsense = 1");

        user.retype("filterEditor", "a = 1");
        user.retype("ruleName", "NORTH-MILL-DEPOT");
        user.click("saveRules");
        QVERIFY(user.textOf("banner").contains("north-mill-depot", Qt::CaseInsensitive));
        QVERIFY(user.savedRules("north-mill") == before);

        user.click("revertRules");
        QVERIFY(!user.hasUnsavedEdits());
        QCOMPARE(user.textOf("ruleList"), "north-mill\nnorth-mill-depot");
    }

    void followsTheBrokerWithoutLosingEdits()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        user.setRulesElsewhere("harbour-foods", {{"one", SqlExpression{"a = 1"}}});
        QCOMPARE(user.textOf("filterEditor"), "a = 1");

        user.retype("filterEditor", "a = 2");
        user.setRulesElsewhere("harbour-foods", {{"one", SqlExpression{"a = 3"}}, {"two", SqlExpression{"b = 1"}}});
        user.type("0");
        QCOMPARE(user.textOf("filterEditor"), "a = 20");
        QVERIFY(user.textOf("banner").contains("'one'"));

        user.save();
        const std::vector<Rule> merged{{"one", SqlExpression{"a = 20"}}, {"two", SqlExpression{"b = 1"}}};
        QVERIFY(user.savedRules("harbour-foods") == merged);
    }

    void asksBeforeLeavingUnsavedEdits()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        user.retype("filterEditor", "a = 1");
        user.openRouting();
        user.click("cancel");
        QCOMPARE(user.textOf("filterEditor"), "a = 1");
        user.openRouting();
        user.click("saveEdits");
        QVERIFY(user.find("routingDiagram"));
        QVERIFY(user.savedRules("harbour-foods").front().filter == Filter(SqlExpression{"a = 1"}));
    }

    void keepsEditsWhenTheTopicIsDeleted()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        user.retype("filterEditor", "a = 1");
        user.ask([&](const auto& reply) { user.broker().remove({ordersTopic}, reply); });
        waitUntil("the window to hear of it", [&] { return !user.catalog().find({ordersTopic}); });
        user.type("0");
        user.click("saveRules");
        user.waitForText("banner", "Not saved");
        QCOMPARE(user.textOf("filterEditor"), "a = 10");
        QVERIFY(user.hasUnsavedEdits());
    }

    void fixesAMistakeWithOneClickOrOneKey()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("north-mill");
        user.retype("filterEditor", "event-kind = 'a'");
        QCOMPARE(underlined(*user.find<RuleText>("filterEditor"), RuleText::WarningIndicator), "event-kind");
        user.retype("actionEditor", "SET deal=North-Mill-EDI");
        user.screenshot("fixes");
        user.clickOffer("[event-kind]");
        QCOMPARE(user.textOf("filterEditor"), "[event-kind] = 'a'");

        user.retype("filterEditor", "supplierCode = 1");
        user.press(Qt::Key_Period, Qt::ControlModifier);
        QCOMPARE(user.textOf("actionEditor"), "SET deal='North-Mill-EDI'");
        user.focus("actionEditor");
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.textOf("actionEditor"), "SET deal=North-Mill-EDI");
    }

    void completesFromTheTraffic()
    {
        const WorkbenchUser user;
        user.sendOrdersAndOpen("harbour-foods");
        user.retype("filterEditor", "reg\t = 'UK\t");
        QCOMPARE(user.textOf("filterEditor"), "region = 'UK'");
        user.type(" an\t lab\t = ");
        QVERIFY(user.find<RuleText>("filterEditor")->isCompleting());
        user.type("\n");
        QCOMPARE(user.textOf("filterEditor"), "region = 'UK' AND sys.Label = 'no supplier'");
    }

    void givesEachParameterATypedValue()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        user.retype("filterEditor", "placed > @since");
        user.focus("parameterValue");
        user.press(Qt::Key_Backtab);
        user.type("da\tsoon");
        QVERIFY(user.textOf("findings").contains("@since"));
        user.retype("parameterValue", "2030-01-31T12:00:00Z");
        user.screenshot("parameters");
        user.save();
        const SqlExpression expected{"placed > @since", {{"@since", parseTime("2030-01-31T12:00:00Z")}}};
        QVERIFY(user.savedRules("harbour-foods").front().filter == Filter(expected));

        user.retype("filterEditor", "placed IS NULL"); // Azure would refuse the parameter that is left over.
        user.save();
        QVERIFY(user.savedRules("harbour-foods").front().filter == Filter(SqlExpression{"placed IS NULL"}));
    }

    void editsACorrelationFilterInATypedForm()
    {
        const WorkbenchUser user;
        user.openRules("north-mill");
        user.clickTab("filterMode", 2);
        user.clickTab("filterMode", 0);
        QVERIFY(!user.hasUnsavedEdits());

        user.clickTab("filterMode", 2);
        user.retype("correlationId", "batch-7");
        user.clickRow("correlationProperties", 0, 2);
        user.type("five");
        user.click("saveRules");
        QVERIFY(user.textOf("banner").contains("five"));
        user.focus("correlationId");
        user.clickRow("correlationProperties", 0, 2);
        user.type("5");
        user.save();
        user.screenshot("correlation");
        const CorrelationFilter expected{{.correlationId = "batch-7", .properties = {{"supplierCode", qint64{5}}}}};
        QVERIFY(user.savedRules("north-mill").front().filter == Filter(expected));

        user.clickTab("filterMode", 1);
        QCOMPARE(user.textOf("filterEditor"), "sys.CorrelationId = 'batch-7' AND supplierCode = 5");
    }

    void tabVisitsTheControlsInReadingOrder()
    {
        const WorkbenchUser user;
        user.openRules("harbour-foods");
        user.retype("filterEditor", "a = @p");
        user.focus("ruleName");
        QStringList visited;
        while (visited.size() < 40 && !visited.contains("explanation")) {
            user.press(Qt::Key_Tab);
            visited.append(QApplication::focusWidget()->objectName());
        }
        QCOMPARE(visited.join(' '),
                 "filterMode filterEditor junction addCondition addGroup rowProperty rowOperator rowValue rowType "
                 "removeRow parameterType parameterValue actionEditor addSet addRemove revertRules saveRules "
                 "pickMessage saveTest makeRule testProperties addField explanation");
    }

    void makesARuleFromAMessage()
    {
        const WorkbenchUser user;
        const Time placed = parseTime("2030-01-31T12:00:00Z");
        user.send(ordersTopic,
                  {{.subject = "it's", .properties = {{"event-kind", qint32{4}}, {"skip", true}, {"placed", placed}}}});
        user.openRules("harbour-foods");
        user.waitForText("testOrigin", "#1");
        user.click("makeRule");
        for (const int row : {0, 2, 4}) {
            user.clickRow("tickedProperties", row);
        }
        user.screenshot("from-message");
        user.click("accept");
        user.save();
        const SqlExpression expected{"sys.Label = 'it''s' AND [event-kind] = 4 AND placed = @p1", {{"@p1", placed}}};
        QVERIFY(user.savedRules("harbour-foods").back().filter == Filter(expected));
        QVERIFY(user.textOf("destinations").contains("harbour-foods"));

        user.click("makeRule");
        user.type(" "); // Ticks the first.
        user.click("asCorrelation");
        user.click("accept");
        user.save();
        QVERIFY(user.savedRules("harbour-foods").back().filter ==
                Filter(CorrelationFilter{{.properties = {{"event-kind", qint32{4}}}}}));
    }
};

BUSBAR_TEST(RulesPageTest);
#include "rules_page_test.moc"
