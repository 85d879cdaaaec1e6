#include "support/registry.h"
#include "ui/rules/draft.h"

#include <QTest>

using namespace busbar;

namespace {

/// `a1 b2` is the rule `a` with the filter `1`, and so on.
std::vector<Rule> rulesOf(const QString& words)
{
    std::vector<Rule> rules;
    for (const QString& word : words.split(' ', Qt::SkipEmptyParts)) {
        rules.push_back({word.left(1), SqlExpression{word.mid(1)}});
    }
    return rules;
}

} // namespace

class DraftTest : public QObject {
    Q_OBJECT

private slots:
    void mergesWithTheBroker_data()
    {
        QTest::addColumn<QString>("mine"); // All start from `a1 b1`.
        QTest::addColumn<QString>("theirs");
        QTest::addColumn<QString>("merged");
        QTest::addColumn<QString>("conflicts");
        QTest::newRow("no edits") << "a1 b1" << "c1 b2" << "c1 b2" << "";
        QTest::newRow("different rules") << "a2 b1" << "a1 b3" << "a2 b3" << "";
        QTest::newRow("both add") << "a1 b1 c1" << "a1 b1 d1" << "a1 b1 c1 d1" << "";
        QTest::newRow("both delete") << "b1" << "a1" << "" << "";
        QTest::newRow("the same edit, reordered") << "a2 b1" << "b1 a2" << "b1 a2" << "";
        QTest::newRow("the same rule") << "a2 b1" << "a3 b1" << "a2 b1" << "a";
        QTest::newRow("they delete my edit") << "a2 b1" << "b1" << "a2 b1" << "a";
        QTest::newRow("I delete their edit") << "b1" << "a3 b1" << "b1" << "a";
    }

    void mergesWithTheBroker()
    {
        QFETCH(QString, mine);
        QFETCH(QString, theirs);
        QFETCH(QString, merged);
        QFETCH(QString, conflicts);
        ui::Draft draft{rulesOf("a1 b1"), rulesOf(mine)};
        QCOMPARE(draft.rebase(rulesOf(theirs)).join(' '), conflicts);
        QVERIFY(draft.rules == rulesOf(merged));
        QCOMPARE(draft.isModified(), merged != theirs);
    }

    void findsAFreeName()
    {
        const ui::Draft draft{{}, {{"Rule"}, {"rule-2"}}};
        QCOMPARE(draft.freeName("rule"), "rule-3");
        QCOMPARE(draft.freeName("other"), "other");
    }
};

BUSBAR_TEST(DraftTest);
#include "draft_test.moc"
